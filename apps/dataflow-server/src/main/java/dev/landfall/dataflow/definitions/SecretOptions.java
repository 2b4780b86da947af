package dev.landfall.dataflow.definitions;

import static java.util.stream.Collectors.toSet;

import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.boot.configurationmetadata.ConfigurationMetadataProperty;
import org.springframework.cloud.dataflow.configuration.metadata.ApplicationConfigurationMetadataResolver;
import org.springframework.cloud.dataflow.core.AppRegistration;
import org.springframework.cloud.dataflow.core.ApplicationType;
import org.springframework.cloud.dataflow.core.dsl.ArgumentNode;
import org.springframework.cloud.dataflow.registry.service.AppRegistryService;
import org.springframework.cloud.dataflow.rest.util.ArgumentSanitizer;
import org.springframework.stereotype.Component;

/**
 * Masks the secrets in a definition, and leaves the rest as it was typed. Data Flow takes any option that is named like
 * {@code key} or {@code url} for a secret. No option of Landfall's own apps holds one.
 */
@Component
class SecretOptions {
    private final ArgumentSanitizer sanitizer = new ArgumentSanitizer();
    private final Map<URI, Set<String>> declared = new ConcurrentHashMap<>();
    private final AppRegistryService registry;
    private final ApplicationConfigurationMetadataResolver metadata;

    SecretOptions(AppRegistryService registry, ApplicationConfigurationMetadataResolver metadata) {
        this.registry = registry;
        this.metadata = metadata;
    }

    String masked(String definition, List<DefinedApp> apps) {
        StringBuilder text = new StringBuilder(definition);
        apps.stream()
                .flatMap(app -> app.options().stream().filter(option -> isSecret(app, option)))
                .sorted(Comparator.comparingInt(ArgumentNode::getStartPos).reversed())
                .forEach(option ->
                        text.replace(option.getStartPos(), option.getEndPos(), "--" + option.getName() + "=******"));
        return text.toString();
    }

    private boolean isSecret(DefinedApp app, ArgumentNode option) {
        return !sanitizer.sanitize(option.getName(), option.getValue()).equals(option.getValue())
                && !option.getName().endsWith("username")
                && !option.getValue().matches("\\$\\{[\\w.-]+}")
                && !isLandfallOption(app.name(), option.getName());
    }

    /** Landfall's apps are known, under any name, by the option that says where a password is. */
    private boolean isLandfallOption(String app, String option) {
        return Stream.of(ApplicationType.values())
                .map(type -> registry.find(app, type))
                .filter(Objects::nonNull)
                .map(this::optionsOf)
                .anyMatch(options -> options.contains(option)
                        && (options.contains("source-password-env") || options.contains("target-password-env")));
    }

    private Set<String> optionsOf(AppRegistration app) {
        try {
            return declared.computeIfAbsent(
                    app.getUri(),
                    uri -> metadata.listProperties(registry.getAppMetadataResource(app)).stream()
                            .map(ConfigurationMetadataProperty::getId)
                            .collect(toSet()));
        } catch (RuntimeException jarIsMissing) {
            return Set.of();
        }
    }
}
