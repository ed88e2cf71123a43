import agents from "./agents";
import background from "./background";
import board from "./board";
import cliCodes from "./cliCodes";
import clis from "./clis";
import codes from "./codes";
import context from "./context";
import composition from "./composition";
import frame from "./frame";
import gate from "./gate";
import home from "./home";
import labels from "./labels";
import imports from "./imports";
import mcp from "./mcp";
import mcpCodes from "./mcpCodes";
import memory from "./memory";
import planning from "./planning";
import privacy from "./privacy";
import references from "./references";
import routing from "./routing";
import raceCodes from "./raceCodes";
import racing from "./racing";
import rail from "./rail";
import runs from "./runs";
import search from "./search";
import skills from "./skills";
import teams from "./teams";
import thread from "./thread";
import threadCodes from "./threadCodes";
import watching from "./watching";

export default {
  ...watching,
  ...background,
  ...board,
  ...home,
  ...agents,
  ...cliCodes,
  ...clis,
  ...codes,
  ...context,
  ...frame,
  ...rail,
  ...composition,
  ...gate,
  ...labels,
  ...imports,
  ...mcp,
  ...mcpCodes,
  ...memory,
  ...search,
  ...references,
  ...runs,
  ...racing,
  ...raceCodes,
  ...teams,
  ...privacy,
  ...routing,
  ...thread,
  ...threadCodes,
  ...planning,
  ...skills,
};
