package dev.landfall.skipper;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.cloud.skipper.domain.Deployer;
import org.springframework.cloud.skipper.domain.Platform;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;

/** Gives Skipper a password, and deployments that outlast it. Named in {@code context.initializer.classes}. */
public final class SkipperAdditions implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    @Override
    public void initialize(ConfigurableApplicationContext context) {
        Environment settings = context.getEnvironment();
        Path folder = Path.of(settings.getRequiredProperty("landfall.deployments"));
        List<LastingDeployer> deployers = new CopyOnWriteArrayList<>();

        var gate = new FilterRegistrationBean<>(
                new SkipperGate(settings.getRequiredProperty("landfall.passwords.skipper"), deployers));
        gate.setOrder(Ordered.HIGHEST_PRECEDENCE);
        context.getBeanFactory().registerSingleton("skipperGate", gate);

        context.getBeanFactory().addBeanPostProcessor(new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (bean instanceof Platform platform) {
                    for (Deployer deployer : platform.getDeployers()) {
                        var lasting =
                                new LastingDeployer(deployer.getAppDeployer(), folder.resolve(deployer.getName()));
                        deployer.setAppDeployer(lasting);
                        deployers.add(lasting);
                    }
                }
                return bean;
            }
        });
    }
}
