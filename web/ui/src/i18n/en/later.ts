import agents from "./agents";
import gate from "./gate";
import memory from "./memory";

export default { ...agents, ...gate, ...memory };
