// Starts fsmls for Go files. The colours come from the grammar, and all else from the server.

const { execFile } = require("node:child_process");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<string>} the PATH, followed by the folder that go install writes to */
async function searchPath() {
  const { stdout } = await promisify(execFile)("go", ["env", "GOBIN", "GOPATH"]);
  const [bin, gopath] = stdout.split(/\r?\n/);
  return [process.env.PATH, bin || path.join(gopath.split(path.delimiter)[0], "bin")].join(path.delimiter);
}

/** @returns {boolean} whether gopls colours Go files. VS Code takes a file's semantic tokens from only one server. */
function goplsHasTokens() {
  const settings = vscode.workspace.getConfiguration().get("gopls", {});
  return Object.entries(settings).some(([name, on]) => name.endsWith("semanticTokens") && on);
}

async function restart() {
  await deactivate();
  /** @type {string[]} */
  const [command = "fsmls", ...args] = vscode.workspace.getConfiguration("fsmgen").get("server", []);
  try {
    const options = { cwd: vscode.workspace.workspaceFolders?.[0].uri.fsPath, env: { ...process.env, PATH: await searchPath() } };
    await promisify(execFile)(command, [...args, "-h"], options); // the client's own message would not say what to do
    client = new LanguageClient("fsmls", "fsmgen", { command, args, options }, {
      documentSelector: [{ scheme: "file", language: "go" }],
      middleware: { provideDocumentSemanticTokens: (document, token, next) => (goplsHasTokens() ? null : next(document, token)) },
    });
    await client.start();
  } catch (error) {
    vscode.window.showErrorMessage(`fsmgen cannot start ${command}. Run "go install ./cmd/fsmls" in a clone of fsmgen, or set fsmgen.server. ${error}`);
  }
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("fsmgen.restart", restart),
    vscode.commands.registerCommand("fsmgen.generateHere", () => vscode.commands.executeCommand("fsmgen.generate", vscode.window.activeTextEditor?.document.uri.toString() ?? "")),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("fsmgen") && restart()),
  );
  await restart();
}

async function deactivate() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    await running.stop();
  }
}

module.exports = { activate, deactivate };
