import codes from "./codes";
import labels from "./labels";
import privacy from "./privacy";
import routing from "./routing";

export default { ...labels, ...routing, ...privacy, ...codes };
