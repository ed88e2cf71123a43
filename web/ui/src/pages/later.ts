// Small pages that load on demand together. A large page has an `import()` of its own, which costs the first load nothing.
export { Actors } from "./actors/Actors";
export { Agents } from "./agents/Agents";
export { Autonomy } from "./autonomy/Autonomy";
export { Designs } from "./designs/Designs";
export { Memory } from "./memory/Memory";
export { Projects } from "./projects/Projects";
export { Providers } from "./providers/Providers";
export { Security } from "./security/Security";
export { Settings } from "./settings/Settings";
export { SearchSources } from "./sources/SearchSources";
