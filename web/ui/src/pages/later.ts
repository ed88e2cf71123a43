// The pages that load on demand. Each further `import()` would cut the first load into more, and so larger, pieces.
export { Actors } from "./actors/Actors";
export { Agents } from "./agents/Agents";
export { Autonomy } from "./autonomy/Autonomy";
export { Memory } from "./memory/Memory";
export { Projects } from "./projects/Projects";
export { Providers } from "./providers/Providers";
export { Security } from "./security/Security";
export { Settings } from "./settings/Settings";
