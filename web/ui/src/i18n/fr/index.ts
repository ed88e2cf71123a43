import codes from "./codes";
import labels from "./labels";

export default { ...labels, ...codes };
