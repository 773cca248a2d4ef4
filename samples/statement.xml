<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02">
  <BkToCstmrStmt>
    <GrpHdr>
      <MsgId>2026-W10</MsgId>
      <CreDtTm>2026-03-07T06:00:00</CreDtTm>
    </GrpHdr>
    <Stmt>
      <Id>2026-W10-1</Id>
      <CreDtTm>2026-03-07T06:00:00</CreDtTm>
      <Acct><Id><IBAN>DE93999999990000000001</IBAN></Id></Acct>
      <Bal>
        <Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp>
        <Amt Ccy="EUR">1200.00</Amt>
        <CdtDbtInd>CRDT</CdtDbtInd>
        <Dt><Dt>2026-03-02</Dt></Dt>
      </Bal>
      <Bal>
        <Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp>
        <Amt Ccy="EUR">1893.35</Amt>
        <CdtDbtInd>CRDT</CdtDbtInd>
        <Dt><Dt>2026-03-06</Dt></Dt>
      </Bal>
      <Ntry>
        <Amt Ccy="EUR">1450.00</Amt>
        <CdtDbtInd>DBIT</CdtDbtInd>
        <Sts>BOOK</Sts>
        <BookgDt><Dt>2026-03-02</Dt></BookgDt>
        <BkTxCd/>
        <NtryDtls>
          <TxDtls>
            <RltdPties><Cdtr><Nm>Harbour Lettings</Nm></Cdtr></RltdPties>
            <RmtInf><Ustrd>Rent for March</Ustrd></RmtInf>
          </TxDtls>
        </NtryDtls>
      </Ntry>
      <Ntry>
        <Amt Ccy="EUR">2150.25</Amt>
        <CdtDbtInd>CRDT</CdtDbtInd>
        <Sts>BOOK</Sts>
        <BookgDt><Dt>2026-03-04</Dt></BookgDt>
        <BkTxCd/>
        <NtryDtls>
          <TxDtls>
            <RltdPties><Dbtr><Nm>Mill &amp; Oven Bakery</Nm></Dbtr></RltdPties>
            <RmtInf><Ustrd>Invoices 1041,</Ustrd><Ustrd>1042</Ustrd></RmtInf>
          </TxDtls>
        </NtryDtls>
      </Ntry>
      <Ntry>
        <Amt Ccy="EUR">6.90</Amt>
        <CdtDbtInd>DBIT</CdtDbtInd>
        <Sts>BOOK</Sts>
        <BookgDt><Dt>2026-03-06</Dt></BookgDt>
        <BkTxCd/>
        <NtryDtls>
          <TxDtls>
            <RmtInf><Ustrd>Account fee</Ustrd></RmtInf>
          </TxDtls>
        </NtryDtls>
      </Ntry>
      <Ntry>
        <Amt Ccy="EUR">80.00</Amt>
        <CdtDbtInd>DBIT</CdtDbtInd>
        <Sts>PDNG</Sts>
        <BkTxCd/>
        <NtryDtls>
          <TxDtls>
            <RltdPties><Cdtr><Nm>City Fuel</Nm></Cdtr></RltdPties>
            <RmtInf><Ustrd>Card payment</Ustrd></RmtInf>
          </TxDtls>
        </NtryDtls>
      </Ntry>
    </Stmt>
    <Stmt>
      <Id>2026-W10-2</Id>
      <CreDtTm>2026-03-07T06:00:00</CreDtTm>
      <Acct><Id><IBAN>DE66999999990000000002</IBAN></Id></Acct>
      <Bal>
        <Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp>
        <Amt Ccy="EUR">35.10</Amt>
        <CdtDbtInd>DBIT</CdtDbtInd>
        <Dt><Dt>2026-03-02</Dt></Dt>
      </Bal>
      <Bal>
        <Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp>
        <Amt Ccy="EUR">464.90</Amt>
        <CdtDbtInd>CRDT</CdtDbtInd>
        <Dt><Dt>2026-03-06</Dt></Dt>
      </Bal>
      <Ntry>
        <Amt Ccy="EUR">500.00</Amt>
        <CdtDbtInd>CRDT</CdtDbtInd>
        <Sts>BOOK</Sts>
        <BookgDt><Dt>2026-03-05</Dt></BookgDt>
        <BkTxCd/>
        <NtryDtls>
          <TxDtls>
            <RltdPties><Dbtr><Nm>Corner Café</Nm></Dbtr></RltdPties>
            <RmtInf><Ustrd>Deposit</Ustrd></RmtInf>
          </TxDtls>
        </NtryDtls>
      </Ntry>
    </Stmt>
  </BkToCstmrStmt>
</Document>
