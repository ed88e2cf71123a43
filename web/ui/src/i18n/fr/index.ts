import agents from "./agents";
import codes from "./codes";
import context from "./context";
import gate from "./gate";
import labels from "./labels";
import memory from "./memory";
import privacy from "./privacy";
import routing from "./routing";

export default { ...labels, ...routing, ...privacy, ...context, ...codes, ...agents, ...gate, ...memory };
