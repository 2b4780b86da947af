package dev.landfall.dataflow.clients;

import static java.util.Objects.requireNonNull;

import dev.landfall.dataflow.access.Refusal;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.hateoas.mediatype.vnderrors.VndErrors;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

/** Sends errors as a plain list. The dashboard reads either shape; of Data Flow's, the shell shows "400 [no body]". */
@RestControllerAdvice
@Order(Ordered.HIGHEST_PRECEDENCE)
@SuppressWarnings("deprecation")
class ErrorReplies implements ResponseBodyAdvice<Object> {
    @ExceptionHandler(Refusal.class)
    @ResponseStatus(HttpStatus.BAD_REQUEST)
    VndErrors refuse(Refusal refusal) {
        return new VndErrors("Refused", String.valueOf(refusal.getMessage()));
    }

    @Override
    public boolean supports(MethodParameter result, Class<? extends HttpMessageConverter<?>> converter) {
        return result.getParameterType() == VndErrors.class;
    }

    @Override
    public Object beforeBodyWrite(
            @Nullable Object body,
            MethodParameter result,
            MediaType type,
            Class<? extends HttpMessageConverter<?>> converter,
            ServerHttpRequest request,
            ServerHttpResponse response) {
        return StreamSupport.stream(((VndErrors) requireNonNull(body)).spliterator(), false)
                .map(error -> Map.of("logref", String.valueOf(error.getLogref()), "message", error.getMessage()))
                .toList();
    }
}
