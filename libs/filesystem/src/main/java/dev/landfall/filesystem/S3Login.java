package dev.landfall.filesystem;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Parsers;
import java.net.URI;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Where a bucket is, and who asks for it. The machine's metadata service is asked only if the URL says so. */
final class S3Login {
    private static final String ENDPOINT = "endpoint";
    private static final String REGION = "region";
    private static final String ADDRESSING = "addressing";
    private static final String PROFILE = "profile";
    private static final String CREDENTIALS = "credentials";

    /** Those that take a bucket's name only as a part of the host's. */
    private static final Pattern VIRTUAL_HOSTS =
            Pattern.compile("(?i).*\\.(aliyuncs|myqcloud|myhuaweicloud|amazonaws)\\.com(\\.cn)?");

    private enum Addressing {
        PATH,
        VIRTUAL
    }

    private enum Credentials {
        ANONYMOUS,
        INSTANCE,
        CONTAINER
    }

    private final StoreUrl url;
    private final UnaryOperator<@Nullable String> environment;

    S3Login(Endpoint endpoint, UnaryOperator<@Nullable String> environment) {
        this.url = StoreUrl.of(endpoint, ENDPOINT, REGION, ADDRESSING, PROFILE, CREDENTIALS);
        this.environment = environment;
        if (url.port() != 0) {
            throw LandfallException.usage(
                    "After s3:// comes the bucket. Name its server like s3://bucket/folder?endpoint=http://host:9000.");
        }
    }

    StoreUrl url() {
        return url;
    }

    Optional<URI> endpoint() {
        return url.setting(ENDPOINT)
                .or(() -> variable("AWS_ENDPOINT_URL_S3"))
                .or(() -> variable("AWS_ENDPOINT_URL"))
                .or(() -> ofProfile("endpoint_url"))
                .map(text -> {
                    if (!text.matches("(https?://)?(\\[[\\p{XDigit}:.]+]|[\\p{Alnum}.-]+)(:\\d{1,5})?(/[\\w./-]*)?")) {
                        throw LandfallException.usage(
                                "An S3 endpoint is written like https://host or http://host:9000, with no login.");
                    }
                    return URI.create((text.contains("://") ? text : "https://" + text).replaceFirst("/$", ""));
                });
    }

    boolean usesPaths() {
        return url.setting(ADDRESSING, Parsers.choice(Addressing.class))
                .map(Addressing.PATH::equals)
                .orElseGet(() -> endpoint()
                        .filter(uri ->
                                !VIRTUAL_HOSTS.matcher(uri.getAuthority()).matches())
                        .isPresent());
    }

    S3Client client() {
        S3ClientBuilder builder = S3Client.builder()
                .credentialsProvider(credentials())
                .region(Region.of(url.setting(REGION)
                        .or(() -> variable("AWS_REGION"))
                        .or(() -> variable("AWS_DEFAULT_REGION"))
                        .or(() -> ofProfile(REGION))
                        .orElse("us-east-1")))
                // The mode "auto", which a profile may set, would ask the metadata service.
                .defaultsMode(DefaultsMode.STANDARD)
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(url.connectTimeout())
                        .socketTimeout(url.timeout()))
                .forcePathStyle(usesPaths())
                // Other makers' servers know neither Amazon's newer checksums nor its chunked signatures.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(service -> service.chunkedEncodingEnabled(false));
        endpoint().ifPresentOrElse(builder::endpointOverride, () -> builder.crossRegionAccessEnabled(true));
        return builder.build();
    }

    AwsCredentialsProvider credentials() {
        Credentials named =
                url.setting(CREDENTIALS, Parsers.choice(Credentials.class)).orElse(null);
        if (named != null) {
            return switch (named) {
                case ANONYMOUS -> AnonymousCredentialsProvider.create();
                case INSTANCE -> InstanceProfileCredentialsProvider.create();
                case CONTAINER -> ContainerCredentialsProvider.create();
            };
        }
        String key = url.user();
        String secret = url.endpoint().password();
        if (key != null || secret != null) {
            if (key == null || key.isBlank() || secret == null || secret.isBlank()) {
                throw LandfallException.usage(
                        ("An access key and its secret go together. Write s3://KEY@bucket, and give the secret"
                                        + " with --%1$s-password-file or --%1$s-password-env.")
                                .formatted(url.endpoint().role()));
            }
            return StaticCredentialsProvider.create(AwsBasicCredentials.create(key, secret));
        }
        return fromVariables().orElseGet(this::fromProfile);
    }

    private Optional<AwsCredentialsProvider> fromVariables() {
        return variable("AWS_ACCESS_KEY_ID")
                .filter(key -> url.setting(PROFILE).isEmpty())
                .flatMap(key -> variable("AWS_SECRET_ACCESS_KEY")
                        .map(secret -> StaticCredentialsProvider.create(variable("AWS_SESSION_TOKEN")
                                .<AwsCredentials>map(token -> AwsSessionCredentials.create(key, secret, token))
                                .orElseGet(() -> AwsBasicCredentials.create(key, secret)))));
    }

    private AwsCredentialsProvider fromProfile() {
        try {
            AwsCredentialsProvider provider = ProfileCredentialsProvider.create(profile());
            provider.resolveCredentials();
            return provider;
        } catch (SdkException | IllegalStateException | IllegalArgumentException e) {
            throw LandfallException.usage(
                    ("There are no credentials for s3://%s: no key in the URL, no AWS_ACCESS_KEY_ID with"
                                    + " AWS_SECRET_ACCESS_KEY, and no keys in the profile %s. Give one of these, or put credentials=instance,"
                                    + " container or anonymous in the URL.")
                            .formatted(url.host(), profile()));
        }
    }

    private String profile() {
        return url.setting(PROFILE).or(() -> variable("AWS_PROFILE")).orElse("default");
    }

    private Optional<String> ofProfile(String property) {
        return ProfileFile.defaultProfileFile().profile(profile()).flatMap(profile -> profile.property(property));
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(environment.apply(name)).filter(value -> !value.isBlank());
    }
}
