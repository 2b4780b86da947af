package dev.landfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cli.command.CaptureCommand;
import dev.landfall.cli.command.ChangesCommand;
import dev.landfall.cli.command.CheckCommand;
import dev.landfall.cli.command.Command;
import dev.landfall.cli.command.CompletionCommand;
import dev.landfall.cli.command.DemoCommand;
import dev.landfall.cli.command.DiscardParkedCommand;
import dev.landfall.cli.command.DiscoverCommand;
import dev.landfall.cli.command.ExportRejectsCommand;
import dev.landfall.cli.command.GuardCommand;
import dev.landfall.cli.command.InferModelCommand;
import dev.landfall.cli.command.JobSchemaCommand;
import dev.landfall.cli.command.ListParkedCommand;
import dev.landfall.cli.command.ListRejectsCommand;
import dev.landfall.cli.command.ModelCommand;
import dev.landfall.cli.command.PruneCommand;
import dev.landfall.cli.command.QueryCommand;
import dev.landfall.cli.command.ReplayRejectsCommand;
import dev.landfall.cli.command.RetireCommand;
import dev.landfall.cli.command.RunCommand;
import dev.landfall.cli.command.StatusCommand;
import dev.landfall.cli.command.SyncCommand;
import dev.landfall.cli.command.VerifyCommand;
import dev.landfall.cli.connection.AddConnectionCommand;
import dev.landfall.cli.connection.ListConnectionsCommand;
import dev.landfall.cli.connection.RemoveConnectionCommand;
import dev.landfall.cli.connection.TestConnectionCommand;
import dev.landfall.cli.help.CommandHelp;
import dev.landfall.cli.help.ConnectorsCommand;
import dev.landfall.cli.help.HelpCommand;
import dev.landfall.cli.output.Terminal;
import dev.landfall.cli.platform.DownCommand;
import dev.landfall.cli.platform.ShellCommand;
import dev.landfall.cli.platform.UpCommand;
import dev.landfall.cli.start.ClassRecording;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.util.StopSignal;
import dev.landfall.engine.report.ReportJson;
import dev.landfall.engine.report.SyncReport;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reads the command line, runs the command that it names, and turns a failure into a line and an exit code. */
public final class Landfall {
    public static final List<Command> COMMANDS = List.of(
            new DemoCommand(),
            new SyncCommand(),
            new RunCommand(),
            new CheckCommand(),
            new DiscoverCommand(),
            new JobSchemaCommand(),
            new ConnectorsCommand(),
            new VerifyCommand(),
            new StatusCommand(),
            new RetireCommand(),
            new QueryCommand(),
            new AddConnectionCommand(),
            new ListConnectionsCommand(),
            new TestConnectionCommand(),
            new RemoveConnectionCommand(),
            new ListRejectsCommand(),
            new ExportRejectsCommand(),
            new ReplayRejectsCommand(),
            new ListParkedCommand(),
            new DiscardParkedCommand(),
            new PruneCommand(),
            new InferModelCommand(),
            ModelCommand.DIFF,
            ModelCommand.APPLY,
            ChangesCommand.LIST,
            ChangesCommand.APPROVE,
            ChangesCommand.SKIP,
            CaptureCommand.LIST,
            CaptureCommand.REMOVE,
            new GuardCommand(),
            new UpCommand(),
            new DownCommand(),
            new ShellCommand(),
            new CompletionCommand(Landfall::commands),
            new HelpCommand(Landfall::commands));

    private Landfall() {}

    private static List<Command> commands() {
        return COMMANDS;
    }

    public static void main(String[] arguments) {
        ClassRecording classes = new ClassRecording();
        // Spring Batch's events would start the flight recorder's machinery. A recording begun with the JVM still
        // works.
        System.setProperty("jfr.unsupported.vm", "true");
        // The drivers' own logs can quote URLs and rows.
        LogManager.getLogManager().reset();
        Terminal terminal = new Terminal(
                new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                Integer.getInteger("landfall.columns", 0),
                System.getProperty("landfall.command", "landfall"));
        int exitCode = LandfallException.Kind.FAILED.exitCode();
        try {
            exitCode = run(terminal, arguments);
            // Whoever sent a signal may be waiting for all of this process's children.
            if (exitCode == 0 && !StopSignal.isAwaited()) {
                classes.handOver();
            }
        } finally {
            StopSignal.exit(exitCode);
        }
    }

    /** Runs one command, and returns its exit code. */
    public static int run(Terminal terminal, String... arguments) {
        try {
            return dispatch(terminal, arguments);
        } catch (RuntimeException | OutOfMemoryError e) {
            LandfallException failure = LandfallException.from(e);
            terminal.error(failure);
            if (List.of(arguments).contains(SyncOptions.JSON.toString())) {
                terminal.print(ReportJson.of(SyncReport.failed(failure)));
            }
            return failure.kind().exitCode();
        }
    }

    private static int dispatch(Terminal terminal, String[] arguments) {
        // Declaring every command's options would take longer than a small sync.
        List<Command> named = COMMANDS.stream()
                .filter(command -> arguments.length > 0 && (command.name() + " ").startsWith(arguments[0] + " "))
                .toList();
        CommandLine line = CommandTree.of(named.isEmpty() ? COMMANDS : named, arguments);
        ParseResult parsed;
        try {
            parsed = line.parseArgs(arguments);
        } catch (ParameterException e) {
            throw LandfallException.usage(explain(e) + " See " + terminal.command()
                    + e.getCommandLine().getCommandSpec().qualifiedName().substring("landfall".length()) + " --help.");
        }
        while (parsed.hasSubcommand() && !parsed.isUsageHelpRequested()) {
            parsed = parsed.subcommand();
        }
        CommandSpec spec = parsed.commandSpec();
        if (parsed.isVersionHelpRequested()) {
            terminal.print("landfall " + Landfall.class.getPackage().getImplementationVersion());
            return 0;
        }
        Command command = CommandTree.commandOf(spec, COMMANDS);
        if (parsed.isUsageHelpRequested() || command == null) {
            CommandHelp.print(
                    spec.qualifiedName().substring("landfall".length()).strip(), COMMANDS, terminal);
            return parsed.isUsageHelpRequested() ? 0 : LandfallException.Kind.USAGE.exitCode();
        }
        return command.start(CommandTree.given(parsed, command), terminal);
    }

    /** Picocli's messages quote the arguments, and one of those may hold a password. */
    private static String explain(ParameterException error) {
        if (!(error instanceof UnmatchedArgumentException unmatched)) {
            return String.valueOf(error.getMessage()).replaceFirst("(?s)( but found|:\\s).*", "") + ".";
        }
        CommandSpec spec = error.getCommandLine().getCommandSpec();
        String first = unmatched.getUnmatched().get(0);
        if (first.startsWith("-")) {
            String name = first.startsWith("--")
                    ? first.replaceFirst("(?s)=.*", "")
                    : first.substring(0, Math.min(2, first.length()));
            return "There is no option " + name + "."
                    + Spelling.suggestion(name, List.copyOf(spec.optionsMap().keySet()));
        }
        if (spec.subcommands().isEmpty()) {
            return "There are too many arguments." + optionInstead(spec)
                    + " Put quotes round a value that has spaces or wildcards.";
        }
        return "There is no such command."
                + Spelling.suggestion(first, List.copyOf(spec.subcommands().keySet()));
    }

    /** One who has typed {@code sync SOURCE TARGET} goes on to type {@code status TARGET}. */
    private static String optionInstead(CommandSpec spec) {
        OptionSpec target = spec.findOption(EndpointOptions.TARGET.url().toString());
        if (target != null && !target.hidden()) {
            return " Name the target with --target.";
        }
        return spec.findOption(SyncOptions.TABLE.toString()) == null ? "" : " Name tables as in --table a,b.";
    }
}
