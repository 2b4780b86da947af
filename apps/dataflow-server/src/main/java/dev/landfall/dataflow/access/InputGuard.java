package dev.landfall.dataflow.access;

import java.lang.reflect.Type;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.springframework.cloud.dataflow.rest.UpdateStreamRequest;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;

/** Checks a request's parameters and properties before Data Flow can store or log them. */
@ControllerAdvice
class InputGuard extends RequestBodyAdviceAdapter implements HandlerInterceptor, WebMvcConfigurer {
    /** These choose the program that is run, and its JVM's options. */
    private static final Pattern LOCAL_DEPLOYER = Pattern.compile("(?i)deployer\\.(?:[^\\s=]*\\.)?local[.\\[]");

    /** What is copied from a masked option, as in a file that an earlier version exported. */
    private static final Pattern MASKED = Pattern.compile(
            "(?i)(?:username|password|secret|key|token|url|credentials[\\w.-]*)=['\"]?\\*{6}(?![^\\s,'\"])");

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).excludePathPatterns("/error");
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (!request.getMethod().equals("GET")) {
            request.getParameterMap().values().stream().flatMap(Stream::of).forEach(InputGuard::check);
        }
        return true;
    }

    @Override
    public boolean supports(MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
        return true;
    }

    @Override
    public Object afterBodyRead(
            Object body,
            HttpInputMessage message,
            MethodParameter parameter,
            Type type,
            Class<? extends HttpMessageConverter<?>> converter) {
        Object properties = body instanceof UpdateStreamRequest update ? update.getUpdateProperties() : body;
        if (properties instanceof Map<?, ?> map) {
            map.forEach((key, value) -> check(key + "=" + value));
        }
        return body;
    }

    private static void check(String text) {
        if (MASKED.matcher(text).find()) {
            throw new Refusal("A value is ******, which Data Flow shows in the place of a value that it takes for a"
                    + " secret. Give the real value, or ${VARIABLE} for a secret.");
        }
        TypedPasswords.refuseIn(text);
        if (LOCAL_DEPLOYER.matcher(text).find() && !isAdmin()) {
            throw new Refusal("Only the admin may set the local deployer's properties.");
        }
    }

    private static boolean isAdmin() {
        return AuthorityUtils.authorityListToSet(
                        SecurityContextHolder.getContext().getAuthentication().getAuthorities())
                .contains("ROLE_MANAGE");
    }
}
