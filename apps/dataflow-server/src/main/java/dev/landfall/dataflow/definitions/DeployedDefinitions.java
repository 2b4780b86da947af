package dev.landfall.dataflow.definitions;

import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.springframework.cloud.dataflow.core.StreamAppDefinition;
import org.springframework.stereotype.Component;

/**
 * At each deployment Data Flow writes a stream's definition again, and Clone and later deployments read that text. It
 * quotes a value such as {@code id>5} wrongly or not at all, so it is given a placeholder for each such value.
 */
@Aspect
@Component
class DeployedDefinitions {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\\s'\">|;&]");

    @SuppressWarnings("JdkObsolete") // Data Flow takes a LinkedList.
    @Around("execution(* org.springframework.cloud.dataflow.core.StreamDefinitionService.constructDsl(..))"
            + " && args(original, apps)")
    String write(ProceedingJoinPoint write, String original, List<StreamAppDefinition> apps) throws Throwable {
        Map<String, String> quoted = new HashMap<>();
        List<StreamAppDefinition> simplified = apps.stream()
                .map(app -> withPlaceholders(app, quoted))
                .collect(Collectors.toCollection(LinkedList::new));
        String text = (String) write.proceed(new Object[] {original, simplified});
        for (Map.Entry<String, String> value : quoted.entrySet()) {
            text = text.replace(value.getKey(), value.getValue());
        }
        return text;
    }

    private static StreamAppDefinition withPlaceholders(StreamAppDefinition app, Map<String, String> quoted) {
        StreamAppDefinition.Builder simplified = StreamAppDefinition.Builder.from(app);
        app.getProperties().forEach((name, value) -> {
            if (NEEDS_QUOTES.matcher(value).find()) {
                String placeholder = UUID.randomUUID().toString();
                quoted.put(placeholder, "'" + value.replace("'", "''") + "'");
                simplified.setProperty(name, placeholder);
            }
        });
        return simplified.build(app.getStreamName());
    }
}
