// Dictionaries: ordinary tables that give text keys dense ids.
//
// All reading and writing is SQL run with the caller's rights, so triggers, policies and Citus see
// it. That SQL names the schema of everything, and gives functions their exact argument types.
#include "core/writer.h"
#include "pg/call.h"

extern "C" {
#include <access/genam.h>
#include <access/relation.h>
#include <access/xact.h>
#include <catalog/namespace.h>
#include <catalog/pg_class.h>
#include <catalog/pg_type.h>
#include <executor/spi.h>
#include <executor/tstoreReceiver.h>
#include <nodes/makefuncs.h>
#include <storage/lmgr.h>
#include <tcop/utility.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
#include <utils/ruleutils.h>
#include <utils/varlena.h>
}

namespace rb::pg {

namespace {

struct Parameter {
  Oid type;
  Datum value;
};

// Each statement takes a new snapshot, where the isolation level allows one.
uint64 run(const char* sql, std::optional<Parameter> parameter = {}, DestReceiver* to = nullptr) {
  SPIExecuteOptions options{.dest = to};
  if (parameter) {
    options.params = makeParamList(1);
    options.params->params[0] = {parameter->value, false, PARAM_FLAG_CONST, parameter->type};
  }
  const int status = SPI_execute_extended(sql, &options);
  if (status < 0) elog(ERROR, "could not run \"%s\": %s", sql, SPI_result_code_string(status));
  return SPI_processed;
}

template <class Work>
Datum with_spi(Work work) {
  SPI_connect();
  const Datum result = work();
  SPI_finish();
  return result;
}

// The lock that this takes keeps the name true until the transaction ends.
const char* name_in_sql(Oid table) {
  Relation relation = try_relation_open(table, AccessShareLock);
  if (!relation) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
            errmsg("relation with OID %u does not exist", table));
  }
  const char* name = quote_qualified_identifier(get_namespace_name(RelationGetNamespace(relation)),
                                                RelationGetRelationName(relation));
  relation_close(relation, NoLock);
  return name;
}

const char* id_type(Width width) { return width == Width::Bits64 ? "bigint" : "integer"; }

bool has_unique_column(Oid table, const char* name, Oid type) {
  const AttrNumber column = get_attnum(table, name);
  if (column == InvalidAttrNumber || get_atttype(table, column) != type) return false;
  Relation relation = relation_open(table, NoLock);
  const List* indexes = RelationGetIndexList(relation);
  relation_close(relation, NoLock);
  bool unique = false;
  for (int i = 0; i < list_length(indexes) && !unique; ++i) {
    Relation index = index_open(list_nth_oid(indexes, i), AccessShareLock);
    const FormData_pg_index& form = *index->rd_index;
    unique = form.indisunique && form.indnkeyatts == 1 && form.indkey.values[0] == column &&
             RelationGetIndexPredicate(index) == nullptr;
    index_close(index, AccessShareLock);
  }
  return unique;
}

// The dictionary in a call's first argument.
class Dictionary {
 public:
  explicit Dictionary(const Call& call)
      : call_(call),
        oid_(DatumGetObjectId(call.datum(0))),
        table_(name_in_sql(oid_)),
        functions_(quote_qualified_identifier(
            get_namespace_name(get_func_namespace(call.fcinfo->flinfo->fn_oid)),
            prefix(call.width))) {
    if (!has_unique_column(oid_, "key", TEXTOID) ||
        !has_unique_column(oid_, "id", member_type(call.width))) {
      ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
              errmsg("%s is not a dictionary for %s", table_, type_name(call.width)),
              errdetail("It needs the unique columns \"key\" of type text and \"id\" of type %s.",
                        id_type(call.width)),
              errhint("Make one with %s_dictionary_create.", prefix(call.width)));
    }
  }

  // Ids go in order of first appearance.
  uint64 add_array(Datum keys) const {
    return add(psprintf("SELECT key COLLATE %s, place "
                        "FROM pg_catalog.unnest($1) WITH ORDINALITY AS keys (key, place)",
                        collation()),
               "pg_catalog.min(new.place)", Parameter{TEXTARRAYOID, keys});
  }

  // Ids go in order of key, which also fills both indexes from left to right.
  uint64 add_column(Oid source, const char* column) const {
    return add(psprintf("SELECT source.%s::pg_catalog.text COLLATE %s FROM %s AS source",
                        quote_identifier(column), collation(), name_in_sql(source)),
               "new.key");
  }

  struct Found {
    Datum ids;
    bool all;
  };

  // `ids` is in the memory of the function's caller.
  Found find(Datum keys) const {
    run(psprintf("SELECT %s_build_agg(known.id), "
                 "pg_catalog.count(known.id) OPERATOR(pg_catalog.=) pg_catalog.count(keys.key) "
                 "FROM pg_catalog.unnest($1) AS keys (key) "
                 "LEFT JOIN %s AS known ON known.key OPERATOR(pg_catalog.=) keys.key",
                 functions_, table_),
        Parameter{TEXTARRAYOID, keys});
    Datum values[2];
    bool nulls[2];
    heap_deform_tuple(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, values, nulls);
    const Datum ids = nulls[0] ? to_datum(Writer(call_.width).finish()) : values[0];
    return {SPI_datumTransfer(ids, false, -1), DatumGetBool(values[1])};
  }

  // Members past the last id are cut off first, so that a vast bitmap is never listed.
  void send_keys(Parameter bitmap, DestReceiver* to) const {
    run(psprintf("SELECT key FROM %1$s WHERE id OPERATOR(pg_catalog.=) ANY (%2$s_to_array("
                 "%2$s_range($1, 0::bigint, (SELECT pg_catalog.max(id)::bigint "
                 "OPERATOR(pg_catalog.+) 1 FROM %1$s)))) ORDER BY id",
                 table_, functions_),
        bitmap, to);
  }

 private:
  // `keys` is a query whose first column has keys, and `order` sorts its groups of equal keys.
  //
  // Loaders queue on a lock of their own, which readers and vacuum never ask for. Whoever holds it
  // knows the last id, so ids need no sequence and have no gaps.
  uint64 add(const char* keys, const char* order, std::optional<Parameter> parameter = {}) const {
    PreventCommandDuringRecovery("INSERT");
    LockDatabaseObject(RelationRelationId, oid_, 0, ExclusiveLock);
    const uint64 added = insert(
        psprintf("INSERT INTO %1$s (key, id) SELECT new.key, "
                 "pg_catalog.row_number() OVER (ORDER BY %3$s) OPERATOR(pg_catalog.+) %4$s "
                 "FROM (%2$s) AS new (key) WHERE new.key IS NOT NULL AND NOT EXISTS "
                 "(SELECT FROM %1$s AS known WHERE known.key OPERATOR(pg_catalog.=) new.key) "
                 "GROUP BY new.key",
                 table_, keys, order, last_id()),
        parameter);
    if (added == 0) UnlockDatabaseObject(RelationRelationId, oid_, 0, ExclusiveLock);
    return added;
  }

  // New keys are compared as the dictionary's are, or its index would not serve, nor agree.
  const char* collation() const {
    Oid type = InvalidOid;
    int32 modifier = 0;
    Oid collation = InvalidOid;
    get_atttypetypmodcoll(oid_, get_attnum(oid_, "key"), &type, &modifier, &collation);
    return generate_collation_name(collation);
  }

  // In digits. Citus could not run this as a subquery of the insertion.
  const char* last_id() const {
    run(psprintf("SELECT pg_catalog.max(id) FROM %s", table_));
    const char* id = SPI_getvalue(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1);
    return id ? id : "-1";
  }

  // A snapshot that misses another loader's keys also misses their ids, and takes the first again.
  uint64 insert(const char* sql, std::optional<Parameter> parameter) const {
    MemoryContext context = CurrentMemoryContext;
    PG_TRY();
    { run(sql, parameter); }
    PG_CATCH();
    {
      if (geterrcode() != ERRCODE_UNIQUE_VIOLATION || !IsolationUsesXactSnapshot()) PG_RE_THROW();
      MemoryContextSwitchTo(context);
      FlushErrorState();
      ereport(
          ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
          errmsg("could not serialize access due to concurrent additions to dictionary %s", table_),
          errhint("Retry the transaction, or add keys at the READ COMMITTED level."));
    }
    PG_END_TRY();
    return SPI_processed;
  }

  const Call& call_;
  Oid oid_;
  const char* table_;
  const char* functions_;  // how their names begin, schema included
};

// Reads a name as a regclass argument is read, so that one string serves all the functions.
RangeVar* parse_name(const char* name) {
  List* parts = nullptr;
  if (!SplitIdentifierString(pstrdup(name), '.', &parts) || parts == nullptr ||
      list_length(parts) > 2) {
    ereport(ERROR, errcode(ERRCODE_INVALID_NAME), errmsg("invalid dictionary name \"%s\"", name),
            errhint("Write it as a table's name is written in SQL, or use quote_ident."));
  }
  return makeRangeVar(list_length(parts) == 2 ? static_cast<char*>(linitial(parts)) : nullptr,
                      static_cast<char*>(llast(parts)), -1);
}

}  // namespace

SQL_FUNCTION(rb_dictionary_create, rb64_dictionary_create) {
  const RangeVar* name = parse_name(TextDatumGetCString(call.datum(0)));
  const Oid schema = RangeVarGetCreationNamespace(name);
  return with_spi([&] {
    run(
        psprintf("CREATE TABLE %s (key pg_catalog.text COLLATE pg_catalog.\"C\" PRIMARY KEY, "
                 "id %s NOT NULL UNIQUE CHECK (id OPERATOR(pg_catalog.>=) 0))",
                 quote_qualified_identifier(get_namespace_name(schema), name->relname),
                 id_type(call.width)));
    return ObjectIdGetDatum(get_relname_relid(name->relname, schema));
  });
}

SQL_FUNCTION(rb_dictionary_add, rb64_dictionary_add) {
  return with_spi([&] { return to_datum(Dictionary(call).add_array(call.datum(1))); });
}

SQL_FUNCTION(rb_dictionary_add_column, rb64_dictionary_add_column) {
  const Oid source = DatumGetObjectId(call.datum(1));
  const char* column = NameStr(*DatumGetName(call.datum(2)));
  return with_spi([&] {
    // Or else `source.count` would be read as a call of the function of that name.
    if (get_attnum(source, column) == InvalidAttrNumber) {
      ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
              errmsg("column \"%s\" of relation %s does not exist", column, name_in_sql(source)));
    }
    return to_datum(Dictionary(call).add_column(source, column));
  });
}

// With known keys it only reads, and so neither waits nor needs the right to insert.
SQL_FUNCTION(rb_dictionary_encode, rb64_dictionary_encode) {
  const Datum keys = call.datum(1);
  return with_spi([&] {
    const Dictionary dictionary(call);
    const Dictionary::Found found = dictionary.find(keys);
    if (found.all) return found.ids;
    dictionary.add_array(keys);
    return dictionary.find(keys).ids;
  });
}

SQL_FUNCTION(rb_dictionary_decode, rb64_dictionary_decode) {
  auto* result = reinterpret_cast<ReturnSetInfo*>(call.fcinfo->resultinfo);
  if (!result || (result->allowedModes & SFRM_Materialize) == 0) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("set-valued function called in context that cannot accept a set"));
  }
  MemoryContext lasting = result->econtext->ecxt_per_query_memory;
  in_context(lasting, [&] {
    result->returnMode = SFRM_Materialize;
    result->setResult = tuplestore_begin_heap((result->allowedModes & SFRM_Materialize_Random) != 0,
                                              false, work_mem);
    result->setDesc = CreateTupleDescCopy(result->expectedDesc);
  });
  return with_spi([&] {
    DestReceiver* to = CreateDestReceiver(DestTuplestore);
    SetTuplestoreDestReceiverParams(to, result->setResult, lasting, true, nullptr, nullptr);
    const Oid type = get_fn_expr_argtype(call.fcinfo->flinfo, 1);
    Dictionary(call).send_keys({getBaseType(type), call.datum(1)}, to);
    return Datum{0};
  });
}

}  // namespace rb::pg
