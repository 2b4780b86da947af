package dev.landfall.tablesync.task;

import static java.util.Objects.requireNonNullElse;

import javax.sql.DataSource;
import org.springframework.batch.core.configuration.support.JdbcDefaultBatchConfiguration;
import org.springframework.boot.batch.jdbc.autoconfigure.BatchDataSourceScriptDatabaseInitializer;
import org.springframework.boot.batch.jdbc.autoconfigure.BatchJdbcProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.transaction.annotation.Isolation;

/**
 * Configures Batch's job repository. It uses Data Flow's tables when Data Flow has launched the task, and is in memory
 * when no database is configured.
 */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(BatchJdbcProperties.class)
class RepositoryConfiguration extends JdbcDefaultBatchConfiguration {
    private final BatchJdbcProperties properties;
    private final Environment environment;

    RepositoryConfiguration(BatchJdbcProperties properties, Environment environment) {
        this.properties = properties;
        this.environment = environment;
    }

    @Bean
    BatchDataSourceScriptDatabaseInitializer batchTables(DataSource dataSource) {
        return new BatchDataSourceScriptDatabaseInitializer(dataSource, properties);
    }

    @Override
    protected String getTablePrefix() {
        return requireNonNullElse(properties.getTablePrefix(), super.getTablePrefix());
    }

    /** Data Flow's schema is Batch 5's, which had another name for this sequence. */
    @Override
    protected String getJobInstanceIncrementerName() {
        return "boot3".equals(environment.getProperty("spring.cloud.task.schemaTarget"))
                ? "JOB_SEQ"
                : super.getJobInstanceIncrementerName();
    }

    /** Batch's default, serializable, makes tasks that start together fail. The ledger is what keeps runs apart. */
    @Override
    protected Isolation getIsolationLevelForCreate() {
        return Isolation.READ_COMMITTED;
    }
}
