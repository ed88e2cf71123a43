import codes from "./codes";
import context from "./context";
import labels from "./labels";
import privacy from "./privacy";
import routing from "./routing";

export default { ...labels, ...routing, ...privacy, ...context, ...codes };
