package dev.varve.e2e.capture;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test class a MariaDB server of its own, and each test a database there. */
abstract class MariaDbForClass {
    static MariaDb server;

    final VarveClient varve;
    final Shop shop;

    /** The shop's database has a user of the same name, with just the rights that a capture needs. */
    MariaDbForClass(VarveClient varve) throws SQLException {
        this.varve = varve;
        this.shop = new Shop(varve);
        server.execute("""
                CREATE DATABASE %1$s; CREATE USER %1$s IDENTIFIED BY 'hunter2';
                GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s; GRANT SELECT ON %1$s.* TO %1$s""".formatted(shop.name));
    }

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

    /** The script runs as root in the shop's database. */
    void execute(String script) throws SQLException {
        server.execute("USE " + shop.name + "; " + script);
    }

    /** The start of a model, with more settings of its source. */
    String source(String more) {
        return shop.source("mariadb", server.port, shop.name, shop.name, "hunter2", more);
    }

    /** Purges all of the binary log but its newest file. */
    void purgeLog() throws SQLException {
        String newest = server.text("SHOW MASTER STATUS");
        VarveClient.eventually().until(() -> {
            execute("PURGE BINARY LOGS TO '" + newest + "'");
            return server.text("SHOW BINARY LOGS").equals(newest);
        });
    }
}
