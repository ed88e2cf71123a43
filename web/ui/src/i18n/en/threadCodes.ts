export default {
  "composer.steer": "Steer: give it to the model before its next step (Ctrl+Enter)",
  "export.action": "Export",
  "notice.child_edited": "A specialist has edited files.",
  "notice.steered": "Paused here to take in your next message.",
  "error.key_used": "This message was sent before, and has been removed. Send it again.",
};
