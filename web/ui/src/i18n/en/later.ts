import agents from "./agents";
import clis from "./clis";
import frame from "./frame";
import gate from "./gate";
import mcp from "./mcp";
import memory from "./memory";
import runs from "./runs";
import skills from "./skills";
import thread from "./thread";
import search from "./search";

export default { ...agents, ...frame, ...gate, ...memory, ...search, ...runs, ...clis, ...mcp, ...thread, ...skills };
