import java.io.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.*;

/**
 * Java's bitmaps behind a line protocol. A line names a class and lists steps, such as
 * "tree read:HEX add:5,6 or:HEX optimize". The answer is the resulting members, and bytes in hex.
 */
public class Calculator {
  interface Io<B, Stream> {
    void run(B bitmap, Stream stream) throws IOException;
  }

  interface Membership<B> {
    boolean test(B bitmap, long member);
  }

  /** The classes share their methods' names, but no interface. */
  record Kind<B>(
      Supplier<B> create,
      Io<B, DataInput> read,
      Io<B, DataOutput> write,
      ObjLongConsumer<B> add,
      ObjLongConsumer<B> remove,
      Membership<B> contains,
      Function<B, long[]> members) {

    B parse(String hex) throws IOException {
      var bytes = new ByteArrayInputStream(HexFormat.of().parseHex(hex));
      B bitmap = create.get();
      read.run(bitmap, new DataInputStream(bytes));
      if (bytes.available() > 0) throw new IOException("Java left bytes unread");
      return bitmap;
    }

    String calculate(List<String> steps) throws Exception {
      B bitmap = create.get();
      Class<?> type = bitmap.getClass();
      for (String step : steps) {
        String name = step.split(":")[0];
        String argument = step.substring(step.indexOf(':') + 1);
        switch (name) {
          case "read" -> bitmap = parse(argument);
          case "add" -> each(argument, bitmap, add);
          case "remove" -> each(argument, bitmap, remove);
          case "optimize" -> type.getMethod("runOptimize").invoke(bitmap);
          default -> type.getMethod(name, type).invoke(bitmap, parse(argument));
        }
      }
      // A listing walks a tree's children, where a lookup reads its key bytes.
      long[] found = members.apply(bitmap);
      for (long member : found) {
        if (!contains.test(bitmap, member)) throw new IOException("Java cannot find " + member);
      }
      var bytes = new ByteArrayOutputStream();
      write.run(bitmap, new DataOutputStream(bytes));
      return Arrays.toString(found) + "\t" + HexFormat.of().formatHex(bytes.toByteArray());
    }

    void each(String list, B bitmap, ObjLongConsumer<B> action) {
      for (String member : list.split(",")) {
        if (!member.isEmpty()) action.accept(bitmap, Long.parseLong(member));
      }
    }
  }

  static Kind<Roaring64NavigableMap> map(boolean signed, boolean portable) {
    return new Kind<>(
        () -> new Roaring64NavigableMap(signed),
        portable ? Roaring64NavigableMap::deserializePortable : Roaring64NavigableMap::deserialize,
        portable ? Roaring64NavigableMap::serializePortable : Roaring64NavigableMap::serialize,
        Roaring64NavigableMap::addLong,
        Roaring64NavigableMap::removeLong,
        Roaring64NavigableMap::contains,
        Roaring64NavigableMap::toArray);
  }

  static final Map<String, Kind<?>> KINDS =
      Map.of(
          "bitmap32",
          new Kind<RoaringBitmap>(
              RoaringBitmap::new,
              RoaringBitmap::deserialize,
              RoaringBitmap::serialize,
              (bitmap, member) -> bitmap.add((int) member),
              (bitmap, member) -> bitmap.remove((int) member),
              (bitmap, member) -> bitmap.contains((int) member),
              bitmap -> IntStream.of(bitmap.toArray()).asLongStream().toArray()),
          "tree",
          new Kind<Roaring64Bitmap>(
              Roaring64Bitmap::new,
              Roaring64Bitmap::deserialize,
              Roaring64Bitmap::serialize,
              Roaring64Bitmap::addLong,
              Roaring64Bitmap::removeLong,
              Roaring64Bitmap::contains,
              Roaring64Bitmap::toArray),
          "map", map(false, false),
          "signed_map", map(true, false),
          "portable_map", map(false, true),
          "signed_portable_map", map(true, true));

  public static void main(String[] arguments) throws Exception {
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      List<String> words = List.of(line.split(" "));
      System.out.println(KINDS.get(words.get(0)).calculate(words.subList(1, words.size())));
    }
  }
}
