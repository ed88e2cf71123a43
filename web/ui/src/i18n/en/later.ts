import agents from "./agents";
import clis from "./clis";
import gate from "./gate";
import mcp from "./mcp";
import memory from "./memory";

export default { ...agents, ...gate, ...memory, ...clis, ...mcp };
