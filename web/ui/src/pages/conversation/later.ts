// The parts of a conversation that load on demand.
export { FoldersDialog } from "../folders/FoldersDialog";
export { TurnCard } from "../cards/TurnCard";
export { SkillsInUse } from "../skills/SkillsInUse";
export { Approvals } from "../tools/Approvals";
export { ToolCalls } from "../tools/ToolCalls";
export { ParentLink } from "../runs/links";
