package dev.landfall.streaming.sink;

import org.aopalliance.intercept.MethodInterceptor;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cloud.stream.binder.kafka.config.ClientFactoryCustomizer;
import org.springframework.kafka.core.ConsumerFactory;

/**
 * Gives a new partition a provisional position at its beginning. The consumer has no reset policy, so that a gap is an
 * error. But the container asks for a new partition's position before the ledger can be consulted, and would stop
 * without one.
 */
final class FirstPosition implements ClientFactoryCustomizer {
    @Override
    public void configure(ConsumerFactory<?, ?> factory) {
        factory.addPostProcessor(FirstPosition::positioned);
    }

    @SuppressWarnings("unchecked")
    private static <K, V> Consumer<K, V> positioned(Consumer<K, V> consumer) {
        ProxyFactory proxy = new ProxyFactory(consumer);
        proxy.addAdvice((MethodInterceptor) call -> {
            try {
                return call.proceed();
            } catch (NoOffsetForPartitionException e) {
                consumer.seekToBeginning(e.partitions());
                return call.getMethod().invoke(consumer, call.getArguments());
            }
        });
        return (Consumer<K, V>) proxy.getProxy();
    }
}
