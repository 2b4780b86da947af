package dev.landfall.dataflow.definitions;

import java.util.ArrayList;
import java.util.List;
import org.springframework.cloud.dataflow.core.dsl.ArgumentNode;
import org.springframework.cloud.dataflow.core.dsl.StreamParser;
import org.springframework.cloud.dataflow.core.dsl.TaskAppNode;
import org.springframework.cloud.dataflow.core.dsl.TaskParser;
import org.springframework.cloud.dataflow.core.dsl.TaskVisitor;
import org.springframework.cloud.dataflow.core.dsl.TransitionNode;

/** An app of a definition and its options, as Data Flow's parsers read them. */
record DefinedApp(String name, List<ArgumentNode> options) {
    static List<DefinedApp> ofStream(String stream, String definition) {
        return new StreamParser(stream, definition)
                .parse().getAppNodes().stream()
                        .map(app -> new DefinedApp(
                                app.getName(), app.hasArguments() ? List.of(app.getArguments()) : List.of()))
                        .toList();
    }

    static List<DefinedApp> ofTask(String task, String definition) {
        List<DefinedApp> apps = new ArrayList<>();
        new TaskParser(task, definition, true, true).parse().accept(new TaskVisitor() {
            @Override
            public void visit(TaskAppNode app) {
                apps.add(new DefinedApp(app.getName(), app.hasArguments() ? List.of(app.getArguments()) : List.of()));
            }

            @Override
            public void visit(TransitionNode transition) {
                if (transition.isTargetApp()) {
                    visit(transition.getTargetApp());
                }
            }
        });
        return apps;
    }
}
