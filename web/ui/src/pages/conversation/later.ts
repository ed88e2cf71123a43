// The parts of a conversation that load on demand.
export { FoldersDialog } from "../folders/FoldersDialog";
export { Approvals } from "../tools/Approvals";
export { RunStrip } from "../tools/RunStrip";
export { ToolCalls } from "../tools/ToolCalls";
