import java.io.*;
import java.nio.ByteBuffer;
import java.sql.*;
import java.util.HexFormat;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** For each URL, copies the table `sets` to `results`, and adds the member 42 on the way. */
public class JdbcClient {
  static byte[] changed32(byte[] bytes) throws IOException {
    var bitmap = new RoaringBitmap();
    bitmap.deserialize(ByteBuffer.wrap(bytes));
    bitmap.add(42);
    var out = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
    bitmap.serialize(out);
    return out.array();
  }

  static byte[] changed64(byte[] bytes) throws IOException {
    var bitmap = new Roaring64NavigableMap();
    bitmap.deserializePortable(new DataInputStream(new ByteArrayInputStream(bytes)));
    bitmap.addLong(42);
    var out = new ByteArrayOutputStream();
    bitmap.serializePortable(new DataOutputStream(out));
    return out.toByteArray();
  }

  static void copyAsBytes(Connection connection) throws Exception {
    var rows =
        connection.prepareStatement("SELECT id, bm::bytea, bm64::bytea FROM sets").executeQuery();
    var insert =
        connection.prepareStatement(
            "INSERT INTO results VALUES (?, ?::roaringbitmap, ?::roaringbitmap64)");
    while (rows.next()) {
      insert.setInt(1, rows.getInt(1));
      insert.setBytes(2, changed32(rows.getBytes(2)));
      insert.setBytes(3, changed64(rows.getBytes(3)));
      insert.addBatch();
    }
    insert.executeBatch();
  }

  static void copyAsText(Connection connection) throws Exception {
    var hex = HexFormat.of();
    var rows = connection.prepareStatement("SELECT id, bm, bm64 FROM sets").executeQuery();
    var insert = connection.prepareStatement("INSERT INTO results VALUES (?, ?, ?)");
    while (rows.next()) {
      byte[] narrow = changed32(hex.parseHex(rows.getString(2).substring(2)));
      // Even getBytes gives the text, for a type that the driver does not know.
      byte[] wide = changed64(hex.parseHex(new String(rows.getBytes(3)).substring(2)));
      insert.setInt(1, rows.getInt(1));
      insert.setObject(2, "\\x" + hex.formatHex(narrow), Types.OTHER);
      insert.setObject(3, "\\x" + hex.formatHex(wide), Types.OTHER);
      insert.executeUpdate();
    }
  }

  public static void main(String[] urls) throws Exception {
    for (String url : urls) {
      try (Connection connection = DriverManager.getConnection(url)) {
        copyAsBytes(connection);
        copyAsText(connection);
      }
    }
  }
}
