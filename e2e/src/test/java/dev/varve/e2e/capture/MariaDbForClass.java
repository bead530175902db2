package dev.varve.e2e.capture;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test class a MariaDB server of its own. */
abstract class MariaDbForClass {
    static MariaDb server;

    @BeforeAll
    static void startServer(@TempDir Path folder) throws Exception {
        boolean installed = MariaDb.program("mariadbd").isPresent();
        if (!installed) {
            System.err.println("The MariaDB tests are skipped: install mariadb-server to run them.");
        }
        assumeTrue(installed, "mariadbd is not installed");
        server = new MariaDb(folder);
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    /** With a user of the same name, who has just the rights that a capture needs. */
    static void createDatabase(String name) throws SQLException {
        server.execute("""
                CREATE DATABASE %1$s; CREATE USER %1$s IDENTIFIED BY 'hunter2';
                GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s; GRANT SELECT ON %1$s.* TO %1$s""".formatted(name));
    }
}
