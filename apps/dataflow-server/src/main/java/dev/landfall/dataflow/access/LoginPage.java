package dev.landfall.dataflow.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.security.Principal;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.util.FileCopyUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/**
 * The form behind the dashboard's Log In button. It has no {@code action}, so that the browser carries the part of a
 * bookmark after the {@code #} through the login and its redirects.
 */
@RestController
class LoginPage {
    static final String PATH = "/login";
    static final String DASHBOARD = "/dashboard/index.html";

    private final String form;

    LoginPage() throws IOException {
        form = new String(
                FileCopyUtils.copyToByteArray(new ClassPathResource("login.html", LoginPage.class).getInputStream()),
                UTF_8);
    }

    @GetMapping(PATH)
    ResponseEntity<String> show(
            @Nullable Principal user, @RequestParam(name = "error", required = false) @Nullable String error) {
        if (user != null) {
            return ResponseEntity.status(HttpStatus.FOUND)
                    .location(URI.create(DASHBOARD))
                    .build();
        }
        return ResponseEntity.ok()
                .contentType(new MediaType(MediaType.TEXT_HTML, UTF_8))
                .body(form.replace("{error}", error == null ? "" : "The user or the password is wrong."));
    }
}
