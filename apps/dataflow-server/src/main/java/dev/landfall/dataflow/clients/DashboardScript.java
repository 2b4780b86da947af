package dev.landfall.dataflow.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * Serves the dashboard's script with a few corrections, for faults that the server cannot see. The dashboard is
 * published only as a minified bundle, so they are replacements of text, and each must match for the server to start.
 */
@RestController
class DashboardScript {
    private static final String PATH = "/dashboard/main-es2015.bd75ba22fb081502e799.js";

    private record Correction(String original, String corrected) {}

    private static final List<Correction> CORRECTIONS = List.of(
            // A plus sign that is left bare in a URL's query arrives as a space.
            new Correction("\"2B\":\"+\",", ""),
            // The values of a repeatable option count in the order in which they were typed.
            new Correction("this.arguments=t.sort()", "this.arguments=t"),
            // An option dialog leaves room for its title and its buttons.
            new Correction("\"max-height\",\"600px\"", "\"max-height\",\"min(600px, 100vh - 320px)\""),
            // A schedule's property for the app needs the app's name.
            new Correction("app.myparam=value1", "app.table-sync.channels=2"),
            // A task's last execution has masked arguments, and Import does not read it.
            new Correction("getTime(),tasks:t})", "getTime(),tasks:t.map(t=>({...t,lastTaskExecution:void 0}))})"),
            refusingMaskedExport("tasksExport"),
            refusingMaskedExport("streamsExport"));

    private final Resource script;

    DashboardScript() throws IOException {
        String text;
        try (InputStream bundle = new ClassPathResource("public" + PATH).getInputStream()) {
            text = new String(bundle.readAllBytes(), UTF_8);
        }
        for (Correction correction : CORRECTIONS) {
            if (!text.contains(correction.original())) {
                throw new IllegalStateException("The dashboard's script no longer has " + correction.original());
            }
            text = text.replace(correction.original(), correction.corrected());
        }
        script = new ByteArrayResource(text.getBytes(UTF_8));
    }

    private static Correction refusingMaskedExport(String method) {
        String export = "(this.isRunning=!0,this.importExportService." + method;
        return new Correction(export, """
                this.selected.some(t=>(t.dslText+t.originalDslText).includes("=******"))\
                ?this.notificationService.error("Nothing was exported",\
                "A definition holds a secret, shown as ******. Leave it out, or create it again with ${VARIABLE} there."):\
                """ + export);
    }

    @GetMapping(path = PATH, produces = "text/javascript;charset=UTF-8")
    Resource script() {
        return script;
    }
}
