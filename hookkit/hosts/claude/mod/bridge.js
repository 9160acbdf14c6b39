// Written by `hookkit sync`, and the same in every plugin. It decides nothing: edit rules.toml, not this file.

// All in milliseconds.
const TICK = 250
const LOOK = 1000 // How often it looks for a reason to redraw, and for letters while nothing goes on.
const ALERT = 3000
const HEARTBEAT = 5000
const IDLE_REDRAW = 31_000
const SETTLE = 300 // The host rests for an instant between a turn and a queued one.
const PRESS_PATIENCE = 2000
const TOAST = 10_000
const LONGEST_CALL = 600_000

// With these words the host declines a step that it has not begun.
const NOT_BEGUN = /the session was stopped|no command named/
const WINDOWS_PYTHONS = ['python', 'py', 'python3'].map(name => [name, '-I', '-S', '-X', 'utf8'])
const SCOPE_FOLDERS = {
  'hookkit-user-events': '../../hookkit',
  'hookkit-project-events': '../../hookkit',
  'hookkit-local-events': '../../hookkit.local',
}

let program // The arguments that start hookkit.
let setup // What hookkit said of the rules and the mailbox. Unset while it cannot be started.
const session = { status: 'idle', inTurn: false, changedAt: 0, emptiedAt: 0, enteredAt: 0 }
const row = { lines: [], columns: 80, drawnFor: '', drawnAt: 0, told: '' }
const published = { text: '', at: 0 }
const running = new Set()
let contextLimit
let measured = {}
let lookedAt = 0
let pressedAt = 0
let reservedUntil = 0

async function hookkit($, event, payload) {
  const env = await $.process.hookEnv()
  if (SCOPE_FOLDERS[$.plugin.name]) delete env.CLAUDE_PLUGIN_DATA // The hooks in a settings file have none.
  const options = { stdin: JSON.stringify(payload), env, cwd: $.plugin.root, timeoutMs: LONGEST_CALL }
  const { exitCode, stdout, stderr } = await $.process.run([...program, event], options)
  if (exitCode) throw new Error(stderr.trim())
  return JSON.parse(stdout || '{}')
}

async function connect($) {
  const bundle = `${$.plugin.root}/${SCOPE_FOLDERS[$.plugin.name] ?? 'hooks'}/hookkit`
  const isWindows = (await $.session.info()).platform === 'windows'
  for (const starter of isWindows ? WINDOWS_PYTHONS : [['/bin/sh']]) {
    program = [...starter, bundle]
    setup = await hookkit($, 'Bridge', { is_first: true }).catch(() => undefined)
    if (setup) return setup.has_figures ? refresh($) : publish($)
  }
}

// Does `work` unless the last of that name is still going. A failure costs only this one try.
async function alone($, name, work) {
  if (running.has(name)) return
  running.add(name)
  try {
    await work()
  } catch (error) {
    $.ui.log(`hookkit: ${name}: ${error.message}`, { to: 'debug' })
  } finally {
    running.delete(name)
  }
}

// The file gives hooks the session's figures, and its age tells them that the mod is there.
async function publish($) {
  const { context, cost, promptCache } = await $.session.usage()
  const text = JSON.stringify({
    session_id: await $.session.id(),
    context_tokens: context.tokens,
    context_window: context.window,
    context_limit: contextLimit,
    cache_expires: promptCache && (promptCache.expiresAt ?? 0) / 1000,
    cost: cost?.usd,
    output_style: session.style?.value,
    output_styles: session.style?.options,
  })
  if (text === published.text && Date.now() - published.at < HEARTBEAT) return
  Object.assign(published, { text, at: Date.now() })
  await $.fs.write(setup.figures, text)
}

// These are dearer to read, and change only by a command or a response.
async function measure($) {
  session.style = (await $.config.list()).find(({ key }) => key === 'outputStyle')
  contextLimit = (await $.session.usage({ breakdown: 'summary' })).context.breakdown?.rawMaxTokens
}

async function refresh($) {
  const { tokens } = (await $.session.usage()).context
  const at = `${session.changedAt} ${tokens}`
  if ((setup.has_row || setup.has_figures) && measured.at !== at) {
    measured = { at, tokens, done: measure($).catch(() => {}) }
  }
  await measured.done
  await publish($)
}

async function ask($, event, fields) {
  const { transcriptPath, promptId } = await $.session.info()
  await refresh($)
  const reply = await hookkit($, event, {
    session_id: await $.session.id(),
    transcript_path: transcriptPath,
    cwd: await $.session.cwd(),
    hook_event_name: event,
    prompt_id: promptId,
    model: await $.session.model(),
    columns: row.columns,
    working: session.inTurn,
    ...fields,
  }).catch(error => ({ tell: error.message }))
  if (reply.tell && (event !== 'Row' || reply.tell !== row.told)) $.ui.log(reply.tell)
  if (event === 'Row') row.told = reply.tell
  return reply
}

// All that the row is likely to depend on, but for the time.
async function circumstances($) {
  const state = await $.fs.read(`${setup.sessions}/${await $.session.id()}.json`).catch(() => '')
  return JSON.stringify([published.text, state, session.inTurn, row.columns])
}

async function draw($) {
  const now = await circumstances($)
  if (now === row.drawnFor && Date.now() - row.drawnAt < IDLE_REDRAW) return
  Object.assign(row, { drawnFor: now, drawnAt: Date.now() })
  const reply = await ask($, 'Row')
  if (reply.has_stored) row.drawnFor = await circumstances($)
  row.lines = reply.lines ?? []
  $.ui.invalidate('ui.render')
}

async function press($, button) {
  // After Escape, the host takes a prompt only from the press that asked for it, so the ticks stand back.
  reservedUntil = Date.now() + PRESS_PATIENCE
  const reply = await ask($, 'Press', { button })
  reservedUntil = Date.now() + PRESS_PATIENCE
  while (reply.is_typing && Date.now() < reservedUntil && !session.inTurn) {
    if ((await waiting($)).includes('keys') && (await collect($, 'keys', 'Pressed a button in the row'))) break
    await $.clock.sleep(TICK / 5)
  }
  row.drawnFor = ''
  reservedUntil = lookedAt = 0
  pressedAt = Date.now()
  void alone($, 'row', () => draw($)) // Not awaited, so that the new label can be pressed as soon as it shows.
}

async function isAtRest($) {
  if (session.inTurn || session.status === 'waiting' || Date.now() - session.changedAt < SETTLE) return false
  return session.status === 'idle' || ((await hasAgent($)) && !(await isCovered($)))
}

// A background agent keeps the status `busy` between turns, and under a dialog too.
async function hasAgent($) {
  return (await $.agent.list()).some(({ status }) => status === 'running')
}

// Under a dialog, the host refuses even to add nothing to the prompt box.
async function isCovered($) {
  return (await $.prompt.fill({ text: '', mode: 'insert' })).refusal === 'dialog'
}

// The host does not say whether a draft is stashed, only that the box was emptied and nothing was entered.
async function hasDraft($) {
  return Boolean((await $.prompt.read()).text) || session.emptiedAt > session.enteredAt + LOOK
}

// The kinds of letter that are on offer.
async function waiting($) {
  const { mailbox, prefix } = setup
  const names = (await $.fs.list(mailbox)).map(({ name }) => name).filter(name => name.startsWith(prefix))
  return ['toast', 'keys'].filter(kind => names.some(name => name.endsWith(`.${kind}`)))
}

// Carries out one letter of that kind, if hookkit finds it in the rules.
async function collect($, kind, consent) {
  if (kind === 'keys' && !(await isAtRest($))) return false
  const { changedAt } = session
  await publish($)
  const { letter } = await hookkit($, 'Bridge', { kind, has_draft: await hasDraft($) }).catch(() => leave($))
  if (!letter) return false
  const isLate = kind === 'keys' && session.changedAt !== changedAt
  const answer = isLate ? { result: 'again' } : await perform($, letter, consent).catch(error => failure(error.message))
  await publish($).catch(() => {})
  await $.fs.write(letter.answer, JSON.stringify(answer))
  return true
}

// Tells those who wait for the mod that it is gone.
async function leave($) {
  const { figures } = setup
  setup = undefined
  await $.fs.remove(figures)
  return {}
}

async function perform($, { action, text, event }, consent) {
  const [, command, args] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? []
  if (action === 'notify') {
    $.ui.toast(text, { timeoutMs: TOAST })
  } else if (action === 'exit') {
    return exit($)
  } else if (command) {
    await $.command.run({ command, args })
  } else {
    const { drop } = await $.prompt.submit({ text, asUser: true, ...(event === 'Press' && consent && { consent }) })
    if (drop !== undefined) return failure(drop)
  }
  return { result: 'done' }
}

async function exit($) {
  let answer
  $.command.run({ command: 'exit' }).then(
    () => (answer = { result: 'done' }),
    error => (answer = failure(error.message)),
  )
  while (!answer) {
    await $.clock.sleep(TICK)
    const isHidden = session.status === 'busy' && !session.inTurn && (await hasAgent($)) && (await isCovered($))
    if (session.waitingFor === 'dialog open' || isHidden) answer ??= { result: 'asked' }
  }
  return answer
}

const failure = reason => ({ result: NOT_BEGUN.test(reason) ? 'declined' : 'failed', reason })

function tick($) {
  const isAlert = session.inTurn || Date.now() - Math.max(session.changedAt, pressedAt) < ALERT
  $.clock.after(isAlert ? TICK : LOOK, () => tick($))
  if (!setup) return
  void alone($, 'mail', async () => {
    for (const kind of await waiting($)) {
      if (kind === 'toast' || Date.now() > reservedUntil) void alone($, kind, () => collect($, kind))
    }
  })
  if (Date.now() - lookedAt < LOOK - TICK / 2) return
  lookedAt = Date.now()
  void alone($, 'publish', async () => {
    await refresh($)
    if (setup.has_row) void alone($, 'row', () => draw($))
  })
}

function change(facts) {
  Object.assign(session, facts, { changedAt: Date.now() })
  lookedAt = 0
}

// The rules may have gained a row, or hookkit may have been mended.
async function reconnect($) {
  if (!setup) return connect($)
  if (!setup.has_row) Object.assign(setup, await hookkit($, 'Bridge', {}))
}

function drawn($, e) {
  const { Box, Button, Text } = $.ui.resolve(e)
  const piece = ({ text, color, button, hotkey }) =>
    button
      ? h(Button, { key: button, label: text, hotkey, onPress: () => alone($, `press ${button}`, () => press($, button)) })
      : h(Text, color === 'dim' ? { dimColor: true } : { color }, text)
  return h(Box, { flexDirection: 'column' }, ...row.lines.map(line => h(Box, { flexWrap: 'wrap' }, ...line.map(piece))))
}

export const register = on => {
  on('session.start', async ($, e, next) => {
    if (!e.isInteractive) return next(e)
    await alone($, 'connect', () => connect($))
    tick($)
    if (setup?.has_figures) {
      on('turn.step', async function* ($, e, next) {
        const response = yield* next(e)
        // The turn waits for this. The limit is known only from the first response on, and then hardly moves.
        if (setup && e.agentId === undefined) await (measured.tokens ? publish($) : refresh($)).catch(() => {})
        return response
      })
    }
    return next(e)
  })

  on('session.end', async ($, e, next) => {
    if (setup && e.reason !== 'clear' && e.reason !== 'resume') await leave($).catch(() => {})
    return next(e)
  })

  on('session.state', ($, e, next) => {
    change({ status: e.status, waitingFor: e.waitingFor })
    return next(e)
  })

  on('turn.start', ($, e, next) => {
    if (e.agentId === undefined) change({ inTurn: true })
    return next(e)
  })

  on('turn.complete', ($, e, next) => {
    if (e.agentId === undefined) change({ inTurn: false })
    if (e.agentId === undefined && program) void alone($, 'connect', () => reconnect($))
    return next(e)
  })

  on('prompt.change', ($, e, next) => {
    if (e.origin.kind !== 'plugin') session.emptiedAt = e.origin.kind === 'clear' ? Date.now() : 0
    return next(e)
  })

  on('prompt.submit', ($, e, next) => {
    if (e.origin.kind === 'composer') session.enteredAt = Date.now()
    return next(e)
  })

  on('command.run', ($, e, next) => {
    if (e.origin.kind === 'composer') session.enteredAt = Date.now()
    return next(e)
  })

  on('ui.render', { component: 'AbovePrompt' }, ($, e, next) => {
    row.columns = e.props.bodyColumns
    return row.lines.length && !e.props.hasSurvey ? drawn($, e) : next(e)
  })
}
