"""Group each account's pictures by how they look: Ward clustering of their embeddings."""

import pyarrow as pa
import pyarrow.compute as pc

from preflight.features.modalities import ContentEncoder, ModalityFeatures
from preflight.hyperparameters import PICTURES_PER_FAMILY

SCHEMA = pa.schema({"account": pa.string(), "picture": pa.string(), "family": pa.int64()})


def cluster_pictures(pictures: pa.Table, encoder: ContentEncoder) -> pa.Table:
    """Return `pictures`, whose `account` and `picture` are distinct, with a `family` number."""
    tables = [SCHEMA.empty_table()]
    accounts = pictures["account"].cast(pa.string()).fill_null("")
    for account in pc.unique(accounts):
        # The import is slow, and most accounts have no pictures.
        from scipy.cluster.hierarchy import fcluster, linkage

        rows = pictures.filter(pc.equal(accounts, account))
        content = ModalityFeatures.from_keys(rows["picture"].to_pylist(), encoder)
        embeddings = content.embeddings[content.get_row_indices(rows["picture"])]
        family_count = rows.num_rows // PICTURES_PER_FAMILY
        if family_count > 1 and embeddings.any():
            families = fcluster(linkage(embeddings, "ward"), family_count, "maxclust")
            tables.append(pa.table([rows["account"], rows["picture"], families], SCHEMA))
    return pa.concat_tables(tables)
