// What the codes of errors and notices mean. An error's text names its remedy.
export default {
  // Faults that the page finds itself
  "error.connection_dropped": "The connection to EYAS was lost. Reconnecting… A running answer goes on meanwhile.",
  "error.daemon_unreachable": "EYAS cannot be reached. Check your network, and that “eyas serve” is running.",
  "error.websocket_blocked":
    "EYAS answers, but its websocket cannot be opened, so messages cannot be sent. If a reverse proxy is in between, let it pass the Upgrade and Connection headers for /ws.",
  "error.proxy_answer":
    "A proxy answered instead of EYAS (HTTP {status}). Check that EYAS is running and that the proxy points to its port, then reload.",
  "error.proxy_too_large":
    "A proxy in front of EYAS refused this as too large. Send less, or raise the proxy’s limit for request bodies.",
  "error.not_connected": "Not sent: there is no connection to EYAS. Send it again once the connection is back.",
  "error.unconfirmed":
    "The connection broke before EYAS confirmed the message. If it does not appear above, send it again.",
  "error.passwords_differ": "The two passwords differ. Type them again.",
  "error.page_error": "Something went wrong in this page. Reload it.",

  // Refused requests
  "error.already_set_up": "EYAS has its owner already. Log in instead.",
  "error.bad_setup_token": "This set-up link is no longer valid. Open the one that EYAS printed at its last start.",
  "error.bad_login": "The name or the password is wrong. Try again, or ask an admin for a new password.",
  "error.wrong_password": "The current password is wrong. Type it again.",
  "error.too_many_logins": "Too many failed attempts. Try again in {retryAfter} s.",
  "error.unauthenticated": "Your login has ended. Log in again.",
  "error.forbidden": "Your role does not allow this. Ask an owner or admin.",
  "error.missing_scope": "This key lacks the scope {scope}. Create one that has it.",
  "error.foreign_host": "EYAS does not know this host name. Add it to server.publicHosts in its configuration.",
  "error.foreign_origin":
    "EYAS does not accept requests from this address. Add its host name to server.publicHosts in the configuration.",
  "error.username_taken": "That name is taken. Choose another.",
  "error.last_owner": "EYAS needs an owner. Make someone else an owner first.",
  "error.invalid_request": "EYAS did not accept “{field}”. Correct it as the details say.",
  "error.invalid_request.apiKey": "This is not a valid key. Copy it again, without spaces or line breaks.",
  "error.invalid_request.baseUrl": "Enter an address such as http://localhost:8000/v1, with no login or query in it.",
  "error.invalid_request.password": "Choose a password of 8 to 1,024 characters.",
  "error.invalid_request.scopes": "Tick at least one scope.",
  "error.invalid_request.title": "Enter a title of 1 to 500 characters.",
  "error.invalid_request.username": "Choose a name of 1 to 64 printable characters.",
  "error.too_large": "This is over the limit of {limit}. Send less at a time.",
  "error.too_large.content": "The message is over the limit of {limit}. Shorten it, or attach the text as a file.",
  "error.too_large.file": "A file is over the limit of {limit}. Remove it, or attach a smaller one.",
  "error.request_timeout": "The upload took too long. Check your network and try again.",
  "error.job_ended": "The job was ended before it was done. Start it again.",
  "error.restarting": "A part of EYAS is restarting. Try again in a moment.",
  "error.store_unavailable":
    "Nothing was saved. Check that the server’s disk has room and that no other program locks the database.",
  "error.internal_error": "Something went wrong in EYAS. Try again; if it recurs, its log has the details.",
  "error.actor_not_found": "This actor has ended already. There is nothing left to do.",
  "error.root_not_killable": "The root has no supervisor. Stop the daemon instead.",
  "error.api_key_not_found": "This key is revoked already. Reload the page.",
  "error.asset_not_found": "A part of the page could not be loaded. Reload it.",
  "error.attachment_not_found": "The attachment is gone. Attach it again.",
  "error.conversation_not_found": "This conversation was deleted, or is not yours. Open another, or start a new one.",
  "error.message_not_found": "This message is gone. Reload the page.",
  "error.model_not_found": "The provider has no such model. Refresh its models.",
  "error.provider_not_found": "There is no such provider. Pick one from the list.",
  "error.user_not_found": "There is no such user. Reload the page.",
  "error.nothing_to_resume": "There is nothing to resume. Write a new message.",
  "error.privacy_blocked":
    "Not sent: it holds data that must not go to a remote model ({types}). Remove that, or pick a local model.",
  "error.EFFORT_UNSUPPORTED": "This model does not offer the effort level {level}. Pick another level or model.",
  "error.no_model_configured": "No model is set up. Switch one on under Providers.",
  "error.model_binding_unavailable":
    "{model} ({provider}) is switched off or no longer offered. Pick another model, or switch it on again.",
  "error.provider_disabled": "Switch the provider on first.",
  "error.ModelDiscoveryEmpty":
    "The provider lists no chat models. Load one there, or check the address, and refresh again.",

  // Failed turns, by their code or else by their kind
  "error.context_overflow":
    "The conversation no longer fits this model. Pick one with a larger context window, or start a new conversation.",
  "error.budget_exceeded": "The budget is spent. Pick a model that costs nothing, or ask an admin to raise the budget.",
  "error.no_credit": "The account with this provider has no credit left. Top it up, or pick another model.",
  "error.not_an_api": "The provider’s address does not lead to an API. Check its base URL.",
  "error.tls_failed": "No secure connection to the provider could be made. Check its address and its certificate.",
  "error.connection_lost": "The connection to the provider broke. Resume to go on.",
  "error.embedded_unavailable":
    "The embedded model could not be started. Check the server’s network, disk and memory, or add a provider.",
  "error.tool_timeout": "A tool ran for too long and was ended. Resume, or ask for a smaller step.",
  "kind.auth": "The provider did not accept the key. Enter a valid one.",
  "kind.rate_limit": "The provider’s rate limit is reached. Wait a little, then try again.",
  "kind.overloaded": "The provider is overloaded or down. Try again later, or pick another model.",
  "kind.timeout": "The provider did not answer in time. Try again.",
  "kind.network": "The provider cannot be reached. Check its address, and that it is running.",
  "kind.aborted": "The request was cut short. Try again.",
  "kind.rejected": "The provider refused the request. The details say why; another model may accept it.",
  "kind.incomplete": "The answer broke off before its end. Resume to go on.",
  "kind.isolation":
    "The run was stopped because its isolation could not be confirmed. The details name the failed checks.",
  "kind.other": "The provider failed unexpectedly. See the details, and try again.",

  // Notices
  "notice.attachment_unreadable": "The model did not get {name}: only images and text files can be read.",
  "notice.images_omitted": "This model cannot see images. Left out: {count}.",
  "notice.model_fallback": "{model} ({provider}) is not available, so the default model stands in until it is back.",
  "notice.not_saved": "This answer is not saved yet ({cause}). EYAS keeps trying; check the server’s disk.",
  "notice.retrying": "The call failed. Attempt {attempt} of {maxAttempts} after a wait of {wait}",
  "notice.provider_busy": "{provider} is busy with other answers. This one waits its turn…",
  "notice.embedded_download": "Downloading {model}. This happens only once.",
  "notice.embedded_convert": "Preparing {model} for this server…",
  "notice.embedded_load": "Loading {model}…",
  "notice.embedded_fallback": "{wanted} could not be fetched, so the smaller {model} answers.",
  "notice.images_not_taken": "The provider does not take images of this type or size. Left out: {count}.",
  "notice.auto_routing_unavailable": "Automatic routing is not available, so the conversation’s own model answers.",
  "notice.failover": "{failedModel} failed, so {model} ({provider}) took over.",
  "notice.compacting": "Shortening earlier messages to fit the model…",
  "notice.context_compacted":
    "Earlier messages were shortened to fit the model. The whole conversation is still stored.",
  "notice.budget_waiting": "The budget is nearly spent. Waiting for other answers to end…",
  "notice.budget_warning": "{spent} of the budget of {limit} is spent.",
  "notice.budget_downgrade": "The budget of {limit} is spent, so the Quick tier answered.",
  "notice.privacy_masked": "Masked before it was sent to the model: {types}.",
  "notice.privacy_warning": "Sent to the model unmasked: {types}.",
  "notice.unknown": "Notice from EYAS: {code}",
};
