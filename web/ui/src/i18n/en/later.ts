import agents from "./agents";
import background from "./background";
import board from "./board";
import clis from "./clis";
import composition from "./composition";
import frame from "./frame";
import gate from "./gate";
import imports from "./imports";
import mcp from "./mcp";
import memory from "./memory";
import racing from "./racing";
import rail from "./rail";
import references from "./references";
import runs from "./runs";
import search from "./search";
import skills from "./skills";
import teams from "./teams";
import thread from "./thread";
import watching from "./watching";

export default {
  ...watching,
  ...background,
  ...board,
  ...agents,
  ...frame,
  ...rail,
  ...composition,
  ...gate,
  ...memory,
  ...search,
  ...references,
  ...runs,
  ...racing,
  ...teams,
  ...clis,
  ...imports,
  ...mcp,
  ...thread,
  ...skills,
};
