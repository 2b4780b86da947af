package dev.landfall.dataflow.clients;

import java.util.Comparator;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.configurationmetadata.ConfigurationMetadataProperty;
import org.springframework.cloud.dataflow.rest.resource.DetailedAppRegistrationResource;
import org.springframework.core.MethodParameter;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

/** Lists an app's source and target first, then its basic options, and then the others, each by name. Data Flow lists them in hash order. */
@ControllerAdvice
class OptionOrder implements ResponseBodyAdvice<Object> {
    private static final Set<String> FIRST = Set.of("source", "target");

    /** The apps' builds give each basic option a hint of this name. This module cannot share their code. */
    private static final String BASIC = "landfall-basic";

    static final Comparator<ConfigurationMetadataProperty> ORDER = Comparator.comparing(
                    (ConfigurationMetadataProperty option) -> !FIRST.contains(option.getId()))
            .thenComparing(option -> option.getHints().getValueProviders().stream()
                    .noneMatch(hint -> hint.getName().equals(BASIC)))
            .thenComparing(ConfigurationMetadataProperty::getId);

    @Override
    public boolean supports(MethodParameter result, Class<? extends HttpMessageConverter<?>> converter) {
        return result.getParameterType() == DetailedAppRegistrationResource.class;
    }

    @Override
    public @Nullable Object beforeBodyWrite(
            @Nullable Object body,
            MethodParameter result,
            MediaType type,
            Class<? extends HttpMessageConverter<?>> converter,
            ServerHttpRequest request,
            ServerHttpResponse response) {
        if (body instanceof DetailedAppRegistrationResource app) {
            app.getOptions().sort(ORDER);
        }
        return body;
    }
}
