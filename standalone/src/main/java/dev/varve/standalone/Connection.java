package dev.varve.standalone;

/** What {@code connection.json} holds: how to reach a Varve that is up. */
record Connection(String url, String token, String database, String kafka) {
    String databaseWithoutPassword() {
        return database.replaceFirst(":[^:@/]*@", "@");
    }
}
