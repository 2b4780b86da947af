package dev.landfall.dataflow.access;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypedPasswordsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "table-sync --source=mysql://me:hunter2@db/shop",
                "table-sync --source='mysql://me:12ab/c@db/shop'",
                "table-sync --source=mysql://me:1234@db/shop",
                "table-sync --source=redis://:hunter2@db",
                "a | b --target=postgresql://db/dw?user=me&password=hunter2",
                "--source=jdbc:sqlserver://db;user=me;Password=hunter2",
                "--source=jdbc:oracle:thin:me/hunter2@db:1521/shop",
                "--source=postgresql://db/dw?sslpassword=hunter2",
                "table-sync --source-password=hunter2",
                "--variable=db_password=hunter2",
                "table-sync --source=https://api/orders?api_key=hunter2",
                "api-source --source='https://api/orders?page=1&access_token=hunter2' | ods-model-sync",
                "table-sync --header='Authorization: Bearer hunter2'",
                "app.table-sync.header-2=X-API-Key=hunter2",
                "app.table-sync.0=--password=hunter2",
                "scheduler.cron.expression=* * * * *, app.table-sync.target-password=hunter2",
                "app.*.spring.datasource.password=hunter2",
                "app.a.x=1\napp.a.spring.cloud.stream.kafka.binder.configuration.sasl.jaas.config=Login required",
                "app.a.spring.application.json={\"x\":\"mysql://me:hunter2@db\"}"
            })
    void aPasswordIsFoundWhereverItIsTyped(String text) {
        assertThat(TypedPasswords.isIn(text)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "table-sync --source=shop --target=warehouse",
                "table-sync --source=mysql://me@db:3306/shop --source-password-file=/run/secrets/shop",
                "table-sync --source=mysql://db:3306/shop?user=me@example.com --target-password-env=DW_PASSWORD",
                "table-sync --source=postgresql://[::1]:5432/shop?user=me@example.com",
                "table-sync --source=mysql://db:3306/shop --where=\"email like '%@example.com'\"",
                "table-sync --exclude-column=users.password --where='has_password=1'",
                "table-sync --map-column=password=hash",
                "--variable=least=1990 --variable=bizdate=2026-03-01",
                "table-sync --source=https://api/issues?projectKey=A&sort_key=id --key=id --api-key-param=key",
                "table-sync --header=Accept=text/csv --header-env=Authorization=TOKEN --token-url=https://api/token",
                "table-sync --source=sftp://me@files/drop?host-key=SHA256:abc&key-file=/keys/drop",
                "app.a.spring.datasource.password=${DB_PASSWORD}",
                "--source=jdbc:oracle:thin:@//db:1521/shop"
            })
    void referencesAndColumnsAreNotPasswords(String text) {
        assertThat(TypedPasswords.isIn(text)).isFalse();
    }

    @Test
    void aWebhookAndAPasswordThatStartsWithAnAtSignAreSecretsToo() {
        assertThat(TypedPasswords.isIn("table-sync --webhook=https://hooks.example/T1"))
                .isTrue();
        assertThat(TypedPasswords.isIn("table-sync --source=mysql://me:@secret@db/shop"))
                .isTrue();
        assertThat(TypedPasswords.isIn("table-sync --webhook-env=HOOK")).isFalse();
    }
}
