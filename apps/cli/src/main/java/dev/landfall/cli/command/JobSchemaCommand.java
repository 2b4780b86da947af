package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.jobs.JobSchema;
import java.util.List;

/** {@code landfall job-schema}. */
public final class JobSchemaCommand implements Command {
    @Override
    public String name() {
        return "job-schema";
    }

    @Override
    public String description() {
        return "Print the JSON Schema of job files, for an editor's completion.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of();
    }

    @Override
    public int run(Options options, Terminal terminal) {
        terminal.print(JobSchema.json());
        return 0;
    }
}
