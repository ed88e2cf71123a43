import { useState } from "preact/hooks";
import { Problem } from "../../api/problem";
import type { Folder, Level, ModelRef } from "../../api/types";
import { Callout, ProblemNote } from "../../components/Callout";
import { EffortSelect, effortOptionsOf, fitted } from "../../components/EffortSelect";
import { useAction, useLoaded } from "../../components/hooks";
import { Logo } from "../../components/Logo";
import { ModelPicker } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { Page } from "../../shell/Page";
import { draftOf } from "../../state/drafts";
import { EMBEDDED, directory, findAgent, findModel, modelOfAgent } from "../../state/models";
import { findProject } from "../../state/projects";
import { fragment } from "../../state/router";
import { canChat } from "../../state/session";
import { SignInBanner } from "../clis/SignInBanner";
import { agentsDefault, autoRouting } from "./alternatives";
import { Composer } from "./Composer";
import { ContextBar } from "./ContextBar";
import { Home } from "./Home";

/** What is left out comes from the project. */
interface Chosen {
  projectId: string | null;
  agentId?: string | null;
  folders?: Folder[];
}

/** The address's fragment may name the project to begin in. */
export function NewConversation() {
  const [chosen, setChosen] = useState<Chosen>({ projectId: fragment.value });
  const project = findProject(chosen.projectId);
  const agent = findAgent(chosen.agentId === undefined ? project?.agentId : chosen.agentId);
  const folders = chosen.folders?.length ? chosen.folders : (project?.workingDirectories ?? []);
  const [choice, setChoice] = useState<ModelRef | "auto" | null>(null);
  const [effort, setEffort] = useState<Level | null>(null);
  const [races, setRaces] = useState(false);
  const { busy, run } = useAction();
  const isAuto = choice === "auto" && !!directory.value?.routing.autoEnabled;
  const picked = choice !== "auto" && findModel(choice) ? choice : null;
  const ofAgent = agent && findModel(modelOfAgent(agent)) && modelOfAgent(agent);
  const model = picked ?? ofAgent ?? directory.value?.defaultModel ?? null;
  const loadOptions = async () => model && effortOptionsOf(isAuto ? null : model);
  const options = useLoaded(loadOptions, [directory.value, choice, agent]).value;
  if (!canChat.value) {
    return (
      <Page title={t("list.label")}>
        <div class="welcome">
          <Callout quiet>{t("conversation.readOnly")}</Callout>
          <Home />
        </div>
      </Page>
    );
  }

  const draft = draftOf();
  const begin = async () => {
    // A level that was chosen for another model would be refused.
    const offer = effort && (await loadOptions().catch(() => null));
    await draft.begin({
      ...picked,
      projectId: project?.id,
      agentId: agent?.id ?? null,
      workingDirectories: chosen.folders,
      godMode: races || undefined,
      modelBinding: isAuto ? "auto" : undefined,
      effort: offer ? fitted(effort, offer) : effort,
    });
  };
  const hasNoModel = !!directory.value && !model;
  return (
    <Page title={t("nav.new")}>
      {directory.value?.providers.map(
        (provider) =>
          provider.kind === "cli" && provider.enabled && <SignInBanner key={provider.id} provider={provider} />,
      )}
      <div class="welcome">
        <Logo size={40} />
        <h2>{t("new.title")}</h2>
        <Composer
          draft={draft}
          target={{ model }}
          blindModel={findModel(model)?.supportsImages === false ? model : null}
          blocked={busy || hasNoModel}
          onSend={() => run(begin)}
          warning={hasNoModel && <ProblemNote problem={new Problem("no_model_configured")} tone="warning" />}
          context={
            <ContextBar
              agentId={agent?.id ?? null}
              projectId={project?.id ?? null}
              folders={folders}
              races={races}
              onRaces={setRaces}
              onAgent={(agentId) => setChosen({ ...chosen, agentId })}
              onProject={(projectId) =>
                setChosen({ projectId, agentId: findProject(projectId)?.agentId ?? chosen.agentId })
              }
              onFolders={async (folders) => {
                setChosen({ ...chosen, folders });
                draft.refusal.value = null;
              }}
            />
          }
          controls={
            directory.value &&
            !races && (
              <>
                <ModelPicker
                  label={t("picker.label")}
                  variant="ghost"
                  value={model}
                  alternatives={[
                    ...agentsDefault(agent, !isAuto && !picked, () => setChoice(null)),
                    autoRouting(isAuto, () => setChoice("auto")),
                  ]}
                  onPick={setChoice}
                />
                {options && (
                  <EffortSelect
                    label={t("effort.label")}
                    variant="ghost"
                    options={
                      agent?.effort ? { ...options, inherited: { level: agent.effort, source: "agent" } } : options
                    }
                    value={effort}
                    onChange={setEffort}
                  />
                )}
              </>
            )
          }
        />
        <p class="hint">{t(model?.providerId === EMBEDDED ? "new.embeddedHint" : "new.hint")}</p>
        <Home />
      </div>
    </Page>
  );
}
