import actors from "./actors";
import agents from "./agents";
import background from "./background";
import board from "./board";
import clis from "./clis";
import codes from "./codes";
import composition from "./composition";
import frame from "./frame";
import gate from "./gate";
import imports from "./imports";
import labels from "./labels";
import mcp from "./mcp";
import memory from "./memory";
import observability from "./observability";
import privacy from "./privacy";
import providers from "./providers";
import racing from "./racing";
import rail from "./rail";
import references from "./references";
import routing from "./routing";
import runs from "./runs";
import search from "./search";
import settings from "./settings";
import skills from "./skills";
import teams from "./teams";
import thread from "./thread";

export default {
  ...actors,
  ...agents,
  ...background,
  ...board,
  ...clis,
  ...codes,
  ...composition,
  ...frame,
  ...gate,
  ...imports,
  ...labels,
  ...mcp,
  ...memory,
  ...observability,
  ...privacy,
  ...providers,
  ...racing,
  ...rail,
  ...references,
  ...routing,
  ...runs,
  ...search,
  ...settings,
  ...skills,
  ...teams,
  ...thread,
};
