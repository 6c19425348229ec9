// Written by `countersign setup opencode`, which overwrites any edit.
// It hands OpenCode's events to Countersign's hook, and stops a tool unless the hook lets it pass.
import { spawn, spawnSync } from "node:child_process";

const hook = "HOOK";

// start resolves to how the hook ended. The hook keeps its own deadline.
function start(input) {
  return new Promise((resolve, reject) => {
    const child = spawn(hook, { shell: true, windowsHide: true });
    const said = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        said[stream] += text;
      });
    }
    child.on("error", reject).on("close", (status) => resolve({ ...said, status }));
    // A hook that ends early says why in its status.
    child.stdin.on("error", () => {}).end(input);
  });
}

function replyOf({ status, stdout, stderr }) {
  if (status === 0) return JSON.parse(stdout || "{}");
  if (status === 2 && stderr) throw new Error(stderr.trim());
  throw new Error(`Countersign's hook failed (${stderr?.trim() || status}). The tool has not run. Tell the human.`);
}

export const Countersign = async ({ client, directory }) => {
  let config = {};
  // running has the calls that were let through, by id, until they end.
  const running = new Map();

  const encode = (name, session, fields) =>
    JSON.stringify({ hook_event_name: name, cwd: directory, session_id: session, ...fields });
  const ask = async (...event) => replyOf(await start(encode(...event)));
  // Only before a tool is there anything to stop.
  const tell = (...event) => ask(...event).catch(() => ({}));

  const show = (message) => {
    if (!message) return;
    if (process.argv.includes("run")) console.error(message);
    else client.tui.showToast({ body: { message, variant: "info", duration: 15000 } }).catch(() => {});
  };

  // An MCP tool's name starts with its server's, in which some characters are replaced.
  const describe = (tool, id, args) => {
    const prefix = (name) => `${name.replace(/[^a-zA-Z0-9_-]/g, "_")}_`;
    const [name] = Object.keys(config.mcp ?? {})
      .filter((server) => tool !== "apply_patch" && tool.startsWith(prefix(server)))
      .sort((a, b) => b.length - a.length);
    const call = { tool_name: tool, tool_use_id: id, tool_input: args };
    return name ? { ...call, tool_name: tool.slice(prefix(name).length), mcp_server: { name } } : call;
  };

  return {
    config: async (loaded) => {
      config = loaded;
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const call = describe(tool, callID, args);
      const reply = await ask("tool.execute.before", sessionID, call);
      if (reply.args) {
        // OpenCode runs this very object, so the edit must go into it.
        for (const key of Object.keys(args)) delete args[key];
        Object.assign(args, reply.args);
      }
      running.set(sessionID + callID, call);
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      running.delete(sessionID + callID);
      const { output, content, isError, metadata } = result ?? {};
      const { context } = await tell("tool.execute.after", sessionID, {
        ...describe(tool, callID, args),
        tool_response: { output, content, isError, exit: metadata?.exit },
      });
      if (context && Array.isArray(content)) content.push({ type: "text", text: context });
      else if (context && result) result.output += `\n\n${context}`;
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      const { context, notice } = await tell("chat.message", sessionID, { prompt });
      show(notice);
      if (context && typed.length > 0) {
        const id = `${parts.at(-1).id}c`;
        parts.push({ id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true });
      }
    },
    event: async ({ event: { type, properties } }) => {
      const part = properties?.part;
      if (part?.state?.status === "error" && running.has(part.sessionID + part.callID)) {
        const call = running.get(part.sessionID + part.callID);
        running.delete(part.sessionID + part.callID);
        await tell("tool.execute.error", part.sessionID, { ...call, error: part.state.error });
      } else if (type === "session.idle") {
        // A headless run exits without waiting for its plugins.
        const input = encode(type, properties.sessionID);
        const ended = spawnSync(hook, { shell: true, windowsHide: true, input, encoding: "utf8" });
        if (ended.status === 0) show(replyOf(ended).notice);
      }
    },
  };
};
