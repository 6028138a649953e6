import type { Status } from "../model.ts";

const STATUSES = ["pending", "in_progress", "complete", "blocked", "skipped"] as const;

/** One language a line, with a column for each of `STATUSES`. The first word in a column is the one we write. */
const STATUS_WORDS = `
pending,todo,to do,to-do,not started,not_started,not-started,not done,not complete,not completed,incomplete,planned,queued,upcoming,unstarted,backlog,tbd|in_progress,in progress,in-progress,inprogress,wip,doing,running,ongoing,underway,started,active,current,partial,partially complete,partially completed,partially done,mostly complete,mostly done,in review,in_review|complete,completed,done,finished,implemented,shipped,merged,resolved,verified,passed|blocked,on hold,on_hold,waiting,paused,stuck|skipped,cancelled,canceled,dropped,abandoned,deferred,superseded,won't do,wontfix,not needed
待开始,未开始,待办,待处理,待执行,待完成,未完成,待实施,待实现,待开发,待启动,计划中,待定|进行中,正在进行,执行中,处理中,开发中,实施中,部分完成,基本完成,当前|已完成,完成,全部完成,已全部完成,已实现,已结束,已交付,已通过|已阻塞,阻塞,受阻,被阻塞,暂停,已暂停,等待中|已跳过,跳过,已取消,取消,已放弃,已废弃,暂缓
待開始,未開始,待辦,待處理,待執行|進行中,執行中,處理中|已完成,已實現|已阻塞,暫停|已跳過,跳過
未着手,未完了,未対応,予定|進行中,作業中,対応中,実施中,部分完了,一部完了|完了,完了済み,済み,済,実装済み|ブロック中,保留|スキップ,中止
대기,대기중,대기 중,예정,미완료,미시작,시작 전|진행중,진행 중,부분 완료|완료,완료됨|차단됨,보류|건너뜀,취소,생략
pendiente,por hacer,sin empezar,no iniciado|en progreso,en curso,en proceso|completado,completada,completo,completa,hecho,terminado,terminada,finalizado,finalizada|bloqueado,bloqueada|omitido,omitida,cancelado,cancelada
pendente,a fazer,não iniciado,não iniciada|em andamento,em progresso,em curso|concluído,concluída,concluido,concluida,feito|bloqueado|ignorado,pulado
à faire,en attente,non commencé|en cours|terminé,terminée,fait,complété,achevé|bloqué,bloquée|ignoré,annulé,annulée
offen,ausstehend,geplant,nicht begonnen|in arbeit,in bearbeitung,läuft|erledigt,abgeschlossen,fertig|blockiert|übersprungen,abgebrochen
da fare,in attesa,non iniziato|in corso|completato,completata,fatto|bloccato,bloccata|saltato,annullato
ожидает,не начато,не начат,не начата,запланировано,в ожидании|в работе,в процессе|завершено,завершен,завершён,завершена,готово,выполнено,выполнен,выполнена,сделано|заблокировано|пропущено,отменено
belum dimulai,belum,menunggu|sedang berjalan,sedang dikerjakan,berjalan|selesai|terblokir|dilewati,dibatalkan
chưa bắt đầu,chưa làm,chờ|đang thực hiện,đang làm|hoàn thành,đã hoàn thành,đã xong,xong|bị chặn|bỏ qua
bekliyor,beklemede,başlanmadı|devam ediyor|tamamlandı,bitti|engellendi|atlandı
oczekuje,do zrobienia|w toku,w trakcie|ukończone,zakończone,zrobione,gotowe|zablokowane|pominięte
te doen,niet gestart|bezig|voltooid,afgerond,klaar|geblokkeerd|overgeslagen`;

/** Status words that also end ordinary sentences, as in "Show users (active)". In a task they are text. */
const EVERYDAY_WORDS =
  "implemented,shipped,merged,resolved,verified,passed,active,current,running,started,queued,planned,upcoming,backlog,partial,waiting,paused,dropped";

const SYMBOLS: Record<Status, string> = {
  pending: "⬜⏳☐🔲◻□⚪○⏸🔜❌",
  in_progress: "🔄🚧▶",
  complete: "✅✔✓☑☒",
  blocked: "🚫⛔🛑",
  skipped: "⏭",
};

/** What headings, fields and columns are called. Each is matched as a whole name or as a word in one. */
const NAMES = {
  phase:
    "phase,stage,fase,etapa,étape,etappe,etap,faza,tahap,giai đoạn,aşama,faz,этап,фаза,етап,阶段,階段,フェーズ,段階,단계,페이즈",
  step: "step,task,milestone,part,sprint,week,day,wave,round,iteration,batch,chunk,paso,passo,schritt,tarea,tarefa,langkah,bước,шаг,задача,步骤,步驟,步,任务,任務,里程碑,ステップ,タスク,작업",
  phases:
    "phases,phase,stages,milestones,roadmap,fases,fasi,phasen,etapas,étapes,etapy,tahapan,giai đoạn,aşamalar,этапы,фазы,阶段,階段,里程碑,フェーズ,단계",
  steps:
    "steps,step,tasks,task,plan,todo,to-do,todos,checklist,implementation,progress,work,pasos,passos,schritte,aufgaben,tareas,tarefas,tâches,plano,langkah,шаги,задачи,план,步骤,步驟,任务,任務,计划,計劃,計畫,待办,清单,进度,手順,タスク,計画,작업,계획,체크리스트",
  title: "title,name,description,goal,scope,名称,名稱,内容,內容,目标,目標,描述,内容,이름,내용",
  goal: "goal,goals,objective,objectives,aim,mission,purpose,objetivo,objetivos,objectif,obiettivo,ziel,tujuan,mục tiêu,hedef,amaç,cel,doel,цель,цели,目标,目標,目的,ゴール,목표",
  status:
    "status,state,estado,stato,statut,état,durum,trạng thái,статус,состояние,状态,狀態,状態,ステータス,상태",
  check: "check",
  current: "current,overall,当前,當前,目前,总体,整体,現在,현재,atual,actual,текущий,текущая",
  all: "all,全部,所有,すべて,모든,todas,todos,alle,все",
  draft: "draft,草稿,草案,下書き,초안,borrador,rascunho,brouillon,entwurf,bozza,черновик",
  rules: "rules,standing rules,ground rules,规则,規則,ルール,규칙,reglas,regras,règles,regeln,regole,правила",
  decisions:
    "decisions,decision,decisiones,decisões,décisions,decisioni,entscheidungen,keputusan,quyết định,решения,决策,決策,决定,決定,결정",
  errors:
    "errors,error,issues encountered,failed attempts,errores,erros,erreurs,errori,fehler,kesalahan,lỗi,ошибки,错误,錯誤,遇到的问题,エラー,오류,에러",
  summary: "summary,overview,background,概述,概况,背景,概要,개요",
  aside: "risks,notes,constraints,assumptions,non-goals,files,context,log,legend,风险,约束,备注,原则,非目标",
  constraints:
    "constraints,constraint,guardrails,restrictions,invariants,non-negotiables,约束,約束,制約,限制,제약",
  verification:
    "verification,verify,testing,tests,test plan,validation,check,checks,验证,驗證,测试,検証,テスト",
  parked:
    "backlog,icebox,parking lot,parked,someday,future,out of scope,deferred,nice to have,postponed,not planned,范围外,将来",
  criteria: "criteria,questions,requirements,definition of done,标准,標準,问题,問題",
};

export type Name = keyof typeof NAMES;

export interface StatusWord {
  readonly status: Status;
  readonly length: number;
}

interface KnownWord {
  readonly word: string;
  readonly status: Status;
  /** The line of the table that it comes from. */
  readonly language: readonly string[];
}

/** With room for the indentation of a wrapped line. */
const LONGEST_WORD = 48;
const LONGEST_NAME = 80;

const byBeginning = new Map<string, KnownWord[]>();
const nameLists: Partial<Record<Name, string[]>> = {};

/** The words that begin as this lower-case text does. In the table's order, so one that two languages share belongs to the earlier. */
function wordsLike(text: string): readonly KnownWord[] {
  if (byBeginning.size === 0) {
    for (const line of STATUS_WORDS.trim().split("\n")) {
      const language = line.split("|");
      STATUSES.forEach((status, column) => {
        for (const word of (language[column] as string).split(",")) {
          const known = { word, status, language };
          const beginning = beginningOf(word);
          if (!byBeginning.get(beginning)?.push(known)) byBeginning.set(beginning, [known]);
        }
      });
    }
  }
  return byBeginning.get(beginningOf(text)) ?? [];
}

/** Two letters, or one character of a script in which that can be a word. */
function beginningOf(text: string): string {
  return text.slice(0, text.charCodeAt(0) < 0x3000 ? 2 : 1);
}

/** The longest status word that stands at this position. */
export function statusWordAt(text: string, start: number): StatusWord | undefined {
  const candidates = wordsLike(text.slice(start, start + 2).toLowerCase());
  if (candidates.length === 0) return undefined;
  const written = text.slice(start, start + LONGEST_WORD).toLowerCase();
  const isWrapped = written.includes("  ");
  const head = isWrapped ? written.replace(/ +/g, " ") : written;
  let longest: StatusWord | undefined;
  for (const { word, status } of candidates) {
    if (!head.startsWith(word)) continue;
    const length = isWrapped ? wrappedLength(text, start, word) : word.length;
    const goesOn = isCased(word.at(-1)) && isCased(head[word.length]);
    if (!goesOn && length > (longest?.length ?? 0)) longest = { status, length };
  }
  return longest;
}

/** The word for a status in the language and the letter case of another status word. */
export function statusWordLike(model: string, status: Status): string {
  const language = wordsLike(model.toLowerCase()).find(({ word }) => word === model.toLowerCase())?.language;
  const word = language?.[STATUSES.indexOf(status)]?.split(",")[0] ?? status;
  if (model === model.toLowerCase()) return word;
  const spaced = word.replace("_", " ");
  return model === model.toUpperCase()
    ? spaced.toUpperCase()
    : spaced.replace(/^./, (first) => first.toUpperCase());
}

export function isEverydayWord(word: string): boolean {
  return EVERYDAY_WORDS.split(",").includes(word);
}

/** "Current" points at a phase, and is often left behind when the work moves on. */
export function isPointerWord(word: string): boolean {
  return isName(word, "current");
}

export function statusOfSymbol(symbol: string): Status | undefined {
  const bare = symbol.replace("\ufe0f", "");
  return STATUSES.find((status) => SYMBOLS[status].includes(bare));
}

export function symbolFor(status: Status): string {
  return [...SYMBOLS[status]][0] as string;
}

export function isName(text: string, name: Name): boolean {
  return namesOf(name).includes(text.toLowerCase());
}

/** A quick test of whether a name could stand anywhere in a text. */
export function mentions(text: string, name: Name): boolean {
  const lower = text.toLowerCase();
  return namesOf(name).some((word) => lower.includes(word));
}

export function hasName(text: string, name: Name): boolean {
  const lower = text.slice(0, LONGEST_NAME).toLowerCase();
  return namesOf(name).some((word) => {
    const at = lower.indexOf(word);
    return at >= 0 && !(isCased(word[0]) && (isCased(lower[at - 1]) || isCased(lower[at + word.length])));
  });
}

function wrappedLength(text: string, start: number, word: string): number {
  let end = start;
  for (const character of word) end += character === " " ? text.slice(end).search(/[^ ]/) : character.length;
  return end - start;
}

function namesOf(name: Name): string[] {
  nameLists[name] ??= NAMES[name].split(",");
  return nameLists[name];
}

/** Scripts with letter case put spaces between words. The others, such as Chinese, need no word boundary. */
function isCased(character: string | undefined): boolean {
  return character !== undefined && character.toLowerCase() !== character.toUpperCase();
}
