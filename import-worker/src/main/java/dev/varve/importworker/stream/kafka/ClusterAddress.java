package dev.varve.importworker.stream.kafka;

import dev.varve.importworker.model.Secrets;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.model.Source;
import dev.varve.platform.kafka.OwnCluster;
import dev.varve.platform.kafka.SaslLogin;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.jspecify.annotations.Nullable;

/** How a Kafka cluster is reached. Without {@code bootstrap} it is Varve's own. */
public record ClusterAddress(@Nullable String bootstrap, Source.@Nullable Tls tls, Source.Topics.@Nullable Sasl sasl) {

    public static ClusterAddress of(StreamImport streamImport) {
        return new ClusterAddress(
                streamImport.source().bootstrap(),
                streamImport.source().tls(),
                streamImport.source().sasl());
    }

    String title() {
        return bootstrap == null ? "Varve's own Kafka cluster" : "the Kafka cluster at " + bootstrap;
    }

    /** A client's settings, with the secrets as they are now. The model supplies values, never a setting's name. */
    Map<String, Object> settings(OwnCluster own, Secrets secrets) {
        // A source that names Varve's own cluster, and no login of its own, is read with Varve's.
        if (bootstrap == null || (tls == null && sasl == null && own.isAt(bootstrap))) {
            return own.connection();
        }
        Map<String, Object> settings = new HashMap<>();
        settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrap);
        settings.put(CommonClientConfigs.RECONNECT_BACKOFF_MS_CONFIG, 1000);
        settings.put(
                CommonClientConfigs.SECURITY_PROTOCOL_CONFIG,
                (sasl == null ? "" : "SASL_") + (tls == null ? "PLAINTEXT" : "SSL"));
        if (tls != null && tls.caSecret() != null) {
            settings.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
            settings.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, secrets.read(tls.caSecret()));
        }
        if (tls != null && tls.certificateSecret() != null && tls.keySecret() != null) {
            settings.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM");
            settings.put(SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, secrets.read(tls.certificateSecret()));
            settings.put(SslConfigs.SSL_KEYSTORE_KEY_CONFIG, secrets.read(tls.keySecret()));
        }
        if (sasl != null) {
            settings.put(SaslConfigs.SASL_MECHANISM, sasl.mechanism());
            settings.put(
                    SaslConfigs.SASL_JAAS_CONFIG,
                    SaslLogin.entry(sasl.mechanism(), sasl.user(), secrets.read(sasl.passwordSecret())));
        }
        return settings;
    }
}
