package dev.landfall.dataflow;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.actuate.autoconfigure.security.servlet.ManagementWebSecurityAutoConfiguration;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.security.servlet.SecurityAutoConfiguration;
import org.springframework.boot.autoconfigure.security.servlet.UserDetailsServiceAutoConfiguration;
import org.springframework.boot.autoconfigure.session.SessionAutoConfiguration;
import org.springframework.cloud.common.security.CommonSecurityAutoConfiguration;
import org.springframework.cloud.dataflow.server.EnableDataFlowServer;
import org.springframework.cloud.deployer.spi.local.LocalDeployerAutoConfiguration;
import org.springframework.cloud.task.configuration.MetricsAutoConfiguration;
import org.springframework.cloud.task.configuration.SimpleTaskAutoConfiguration;
import org.springframework.scheduling.annotation.EnableScheduling;

/** The server that {@code landfall up} starts. Its ports, secrets and folders come from a file that command writes. */
@EnableDataFlowServer
@EnableScheduling
@SpringBootApplication(
        proxyBeanMethods = false,
        exclude = {
            // Without OAuth, this would let every request in.
            CommonSecurityAutoConfiguration.class,
            LocalDeployerAutoConfiguration.class,
            ManagementWebSecurityAutoConfiguration.class,
            MetricsAutoConfiguration.class,
            SecurityAutoConfiguration.class,
            SessionAutoConfiguration.class,
            SimpleTaskAutoConfiguration.class,
            UserDetailsServiceAutoConfiguration.class
        })
public class DataFlowServer {
    public static void main(String[] arguments) {
        SpringApplication.run(DataFlowServer.class, arguments);
    }
}
