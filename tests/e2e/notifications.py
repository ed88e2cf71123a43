"""Stands in for what a desktop does with notifications and the focus."""

# A headless browser shows no notifications, and tells every tab that it has the focus.
RECORD_NOTIFICATIONS = """
    window.shown = [];
    window.Notification = class {
        static permission = "granted";
        static requestPermission = async () => Notification.permission;
        constructor(title, { body }) { shown.push(Object.assign(this, { text: `${title}: ${body}` })); }
        close() {}
    };
    window.look = (isLooking) => {
        document.hasFocus = () => isLooking;
        dispatchEvent(new Event(isLooking ? "focus" : "blur"));
    };
    look(false);
"""
LOCKS = "navigator.locks.query().then(({ held, pending }) => [...held, ...pending].map(({ name }) => name).sort())"
