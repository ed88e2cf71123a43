import { FolderOpen, KeyRound, Lock, LockOpen, Plus, UserCog } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema, User } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { type Entries, Field, NewPasswordField } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { Menu } from "../../components/Menu";
import { t } from "../../i18n";
import { date } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { user as me } from "../../state/session";
import { confirmWith, report } from "../../state/toasts";
import { FolderList, useFolders } from "../folders/FolderList";

type Role = User["role"];

const ROLES: Role[] = ["guest", "user", "admin", "owner"];

export function Users() {
  const { value, problem, reload } = useLoaded(() => api.get("/users"));
  const [isAdding, setAdding] = useState(false);

  async function add(form: Entries) {
    const body = { username: form.text("username"), password: form.text("password"), role: form.text("role") as Role };
    await api.post("/users", { body });
    await reload();
  }

  return (
    <Section
      title={t("users.title")}
      hint={t("users.hint")}
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t("users.add")}
        </Button>
      }
    >
      <ProblemNote problem={problem} />
      <ul class="card rows">
        {value?.users.map((user) => (
          <UserRow key={user.id} user={user} onChanged={reload} />
        ))}
      </ul>
      {isAdding && (
        <FormDialog title={t("users.add")} action={t("common.create")} onSubmit={add} onClose={() => setAdding(false)}>
          <Field label={t("account.username")} name="username" autocomplete="off" autofocus required />
          <NewPasswordField label={t("account.password")} />
          <RoleField initial="user" />
        </FormDialog>
      )}
    </Section>
  );
}

function UserRow({ user, onChanged }: { user: User; onChanged: () => Promise<void> }) {
  const [dialog, setDialog] = useState<"role" | "password" | "grants" | null>(null);
  const close = () => setDialog(null);
  const change = (body: Schema["UserPatch"]) =>
    api.patch("/users/{user_id}", { path: { user_id: user.id }, body }).then(onChanged);
  const title = (action: string) => `${action} · ${user.username}`;
  return (
    <li class="row">
      <div>
        <strong class="truncate">{user.username}</strong>
        <p class="hint">
          {t("common.created", { date: date(user.createdAt) })}
          {user.folderGrants.length > 0 && ` · ${t("grants.count", { count: user.folderGrants.length })}`}
        </p>
      </div>
      {user.disabled && <Badge tone="warning">{t("users.locked")}</Badge>}
      <Badge>{t(`role.${user.role}`)}</Badge>
      {user.id === me.value?.id ? (
        <Badge tone="accent">{t("users.you")}</Badge>
      ) : (
        <Menu
          label={t("common.actions", { title: user.username })}
          items={[
            { label: t("users.changeRole"), icon: UserCog, onSelect: () => setDialog("role") },
            { label: t("users.setPassword"), icon: KeyRound, onSelect: () => setDialog("password") },
            ...(user.role === "user"
              ? [{ label: t("grants.title"), icon: FolderOpen, onSelect: () => setDialog("grants") }]
              : []),
            {
              label: t(user.disabled ? "users.unlock" : "users.lock"),
              icon: user.disabled ? LockOpen : Lock,
              destructive: !user.disabled,
              onSelect: () => change({ disabled: !user.disabled }).catch(report),
            },
          ]}
        />
      )}
      {dialog === "role" && (
        <FormDialog
          title={title(t("users.changeRole"))}
          action={t("common.save")}
          onSubmit={(form) => change({ role: form.text("role") as Role })}
          onClose={close}
        >
          <RoleField initial={user.role} />
        </FormDialog>
      )}
      {dialog === "grants" && (
        <Grants
          title={title(t("grants.title"))}
          stored={user.folderGrants}
          onSave={(folderGrants) => change({ folderGrants })}
          onClose={close}
        />
      )}
      {dialog === "password" && (
        <FormDialog
          title={title(t("users.setPassword"))}
          action={t("common.save")}
          onSubmit={(form) =>
            change({ password: form.text("password") }).then(() => confirmWith(t("password.changed")))
          }
          onClose={close}
        >
          <NewPasswordField label={t("password.new")} autofocus />
        </FormDialog>
      )}
    </li>
  );
}

interface GrantsProps {
  title: string;
  stored: string[];
  onSave: (paths: string[]) => Promise<void>;
  onClose: () => void;
}

function Grants({ title, stored, onSave, onClose }: GrantsProps) {
  const folders = useFolders(stored.map((path) => ({ path, name: "" })));
  const save = () => onSave(folders.result.map(({ path }) => path));
  return (
    <FormDialog title={title} action={t("common.save")} wide onSubmit={save} onClose={onClose}>
      <p class="hint">{t("grants.hint")}</p>
      <FolderList state={folders} pathsOnly autofocus>
        <p class="hint">{t("grants.empty")}</p>
      </FolderList>
    </FormDialog>
  );
}

function RoleField({ initial }: { initial: Role }) {
  return (
    <fieldset class="field">
      <legend>{t("users.role")}</legend>
      {ROLES.map((role) => (
        <label key={role} class="check">
          <input type="radio" name="role" value={role} defaultChecked={role === initial} />
          {t(`role.${role}`)} <span class="hint">{t(`roleHint.${role}`)}</span>
        </label>
      ))}
    </fieldset>
  );
}
