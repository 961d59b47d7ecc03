const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  // With no `transport`, the client uses standard input and output, and adds no arguments.
  const server = { command: workspace.getConfiguration("ppart").get("path"), args: ["lsp"] };
  // The server tells a profile from an effect by the file's extension, which an untitled one lacks.
  const documentSelector = ["ppart", "peffect"].map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("ppart", "ppart", server, { documentSelector });
  return client.start();
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
