package dev.landfall.cli.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** Data Flow's own shell, logged in through its environment. */
record Shell(PlatformFolder folder, Ports ports, String user) {

    int interact() throws IOException, InterruptedException {
        return process().inheritIO().start().waitFor();
    }

    /** Runs commands until one fails, and returns 0 if none did. */
    int run(List<String> commands, UnaryOperator<ProcessBuilder> output) throws IOException, InterruptedException {
        // The shell takes a file that it cannot read for no file, and a comma in its path for two files.
        Path script = Files.createTempFile(folder.path(), "commands", ".scdf");
        try {
            Files.write(script, commands);
            ProcessBuilder shell = process();
            shell.command().add("--spring.shell.commandFile=" + script.getFileName());
            Process process = output.apply(shell).start();
            process.getOutputStream().close();
            return process.waitFor();
        } finally {
            Files.delete(script);
        }
    }

    private ProcessBuilder process() throws IOException {
        // The shell writes every command to this file, a refused one with a password in it too.
        Path history = folder.path().resolve("spring-shell.log");
        if (!Files.isSymbolicLink(history)) {
            Files.createSymbolicLink(history, Path.of("/dev/null"));
        }
        ProcessBuilder shell = new ProcessBuilder(
                        PlatformFolder.java(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Dfile.encoding=UTF-8",
                        "-Dloader.path=jars/" + Installation.ADDITIONS,
                        "-Dcontext.listener.classes=dev.landfall.shell.ExitOnFailure",
                        "-Dcontext.initializer.classes=dev.landfall.shell.QuotedValues",
                        "-cp",
                        "jars/" + Installation.SHELL,
                        Installation.ADDING_LAUNCHER,
                        "--logging.config=classpath:dev/landfall/shell/logging.xml",
                        "--dataflow.uri=" + ports.server(),
                        "--dataflow.username=" + user)
                .directory(folder.path().toFile());
        shell.environment().put("DATAFLOW_PASSWORD", folder.password(user));
        return shell;
    }
}
