// The texts of the first load.
import codes from "./codes";
import labels from "./labels";

export default {
  ...codes,
  ...labels,
};
