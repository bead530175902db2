package dev.varve.standalone;

import com.google.common.net.InetAddresses;
import dev.varve.model.error.Refusal;
import java.io.IOException;
import java.net.BindException;
import java.net.ServerSocket;
import org.apache.commons.lang3.math.NumberUtils;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Where Varve listens. Port 0 stands for a free one. */
public record Ports(int api, int kafka, int database, int kafkaController) {
    public static final String HOST = "127.0.0.1";

    static final class Parser implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            int port = NumberUtils.toInt(text, -1);
            if (port < 0 || port > 65_535) {
                throw new TypeConversionException("'" + text + "' is not a port from 0 to 65535");
            }
            return port;
        }
    }

    Ports(int api, int kafka, int database) {
        this(api, kafka, database, 0);
    }

    /** These ports with a free one for each 0. All are held at once, so that no two are the same. */
    Ports available() throws IOException {
        try (ServerSocket forApi = listen(api, "--port");
                ServerSocket forKafka = listen(kafka, "--kafka-port");
                ServerSocket forDatabase = listen(database, "--db-port");
                ServerSocket forController = listen(kafkaController)) {
            return new Ports(
                    forApi.getLocalPort(),
                    forKafka.getLocalPort(),
                    forDatabase.getLocalPort(),
                    forController.getLocalPort());
        }
    }

    private static ServerSocket listen(int port, String option) throws IOException {
        try {
            return listen(port);
        } catch (BindException e) {
            throw new Refusal("Varve can't listen on port " + port + ": " + e.getMessage() + ". Choose another with "
                    + option + ", or " + option + " 0 for a free one.");
        }
    }

    private static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddresses.forString(HOST));
    }
}
