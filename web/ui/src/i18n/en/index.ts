import cliCodes from "./cliCodes";
import codes from "./codes";
import context from "./context";
import home from "./home";
import labels from "./labels";
import mcpCodes from "./mcpCodes";
import planning from "./planning";
import privacy from "./privacy";
import raceCodes from "./raceCodes";
import routing from "./routing";
import threadCodes from "./threadCodes";

export default {
  ...home,
  ...labels,
  ...routing,
  ...privacy,
  ...context,
  ...codes,
  ...cliCodes,
  ...mcpCodes,
  ...threadCodes,
  ...planning,
  ...raceCodes,
};
