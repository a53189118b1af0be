@param String label
@param String value
<label>${label} <input name="tenant" value="${value}" list="known-tenants" placeholder="{tenantId: 7}" size="22" autocomplete="off" autocapitalize="off" spellcheck="false" required></label>
